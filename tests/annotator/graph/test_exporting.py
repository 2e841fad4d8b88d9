import csv
import io
import threading

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from annotator.actions.exports import export
from tests.cast import make_project
from tests.firms import SUPPLIES, state, tabulate


def rows(manager, **query):
    content = manager.open("export", "csv", **query).getvalue().decode("utf-8-sig")
    return [
        (r["head"], r["evidence"], r["file"], r["quote"])
        for r in csv.DictReader(io.StringIO(content))
    ]


def test_a_filtered_export_counts_and_quotes_only_the_chosen_documents(project, manager):
    state(
        project,
        ("甲", SUPPLIES, "乙", "开头。𠮷甲供应乙。结尾。"),
        ("丙", "Owns", "丁", "丙有丁。"),
        name="a.jsonl",
    )
    state(project, ("甲", SUPPLIES, "乙", "甲又供应乙。"), name="b.jsonl", tag="二号舰")
    supplying, owning = ("甲", "2", "a.jsonl", "𠮷甲供应乙。"), ("丙", "1", "a.jsonl", "丙有丁。")
    assert rows(manager) == [supplying, owning]
    assert rows(manager, relation="Owns") == [owning]
    assert rows(manager, min_evidence=2) == [supplying]
    assert rows(manager, tag="二号舰") == [("甲", "1", "b.jsonl", "甲又供应乙。")]
    assert rows(manager, tag="二号舰", min_evidence=2) == []
    assert manager.open("exports", tag="二号舰").context["facts"] == 1
    assert "丙".encode() not in manager.open("export", "turtle", tag="二号舰").getvalue()
    for query in ({"relation": "gone"}, {"tag": "gone"}, {"min_evidence": "many"}):
        assert not manager.open("export", "csv", **query).streaming


def test_the_command_filters_writes_a_folder_for_neo4j_and_refuses_nonsense(project, tmp_path):
    tabulate(project, ("甲", SUPPLIES, "乙"), ("丙", "Owns", "丁"))

    def run(*options):
        call_command(
            "export", "firms", "--output", tmp_path / "out", *options, stdout=io.StringIO()
        )

    for options, message in (
        (["--format=csv", "--prune"], "Only the Cypher"),
        (["--format=cypher", "--prune", "--relation=Owns"], "needs the whole graph"),
        (["--format=jsonl", "--min-evidence=2"], "can be filtered"),
        (["--format=csv", "--relation=Sells"], "There are: Produces"),
    ):
        with pytest.raises(CommandError, match=message):
            run(*options)
    run("--format=neo4j", "--relation=owns")
    with (tmp_path / "out/nodes.csv").open(encoding="utf-8") as nodes:
        assert [node["name"] for node in csv.DictReader(nodes)] == ["丙", "丁"]


def test_an_export_is_of_one_moment_and_keeps_no_writer_waiting(transactional_db):
    project = make_project("firms", "supplier-network")
    tabulate(project, ("甲", SUPPLIES, "乙"))
    before = list(export(project, None, "cypher"))
    running = export(project, None, "cypher")
    start = [next(running), next(running)]
    writer = threading.Thread(
        target=lambda: (tabulate(project, ("丙", "Owns", "丁")), connection.close())
    )
    writer.start()
    writer.join()
    assert start + list(running) == before
    assert project.facts.count() == 2
