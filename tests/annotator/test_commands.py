import json
from importlib.resources import files

import pytest
from django.core.management import CommandError, call_command

from annotator.actions.sample import create_sample
from annotator.models import Job, Project
from annotator.queries.queue import has_work
from annotator.queries.status import status
from annotator.tasks import training as tasks
from tests.cast import load
from tests.texts import FAULT, LEAK, PARTS, PUMP, STATES, json_lines, record, reports
from tests.tiny_encoder import build_tiny_encoder


@pytest.fixture
def run(db, capfd):
    def run(*arguments):
        call_command(*map(str, arguments))
        return capfd.readouterr().out

    return run


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return build_tiny_encoder(tmp_path_factory.mktemp("encoder"), [r["text"] for r in reports()])


def test_the_loop_runs_from_commands_alone(run, tmp_path, encoder):
    parts = {"train": reports()[:40], "test": reports()[40:50], "text": reports()[50:90]}
    for name, lines in parts.items():
        numbered = ({**line, "ID": f"{name}{i}"} for i, line in enumerate(lines))
        (tmp_path / f"{name}.jsonl").write_bytes(json_lines(*numbered))
    run("create_project", "cli", "--ontology", "fault")
    assert "/password/" in run("add_member", "cli", "someone", "--role", "reviewer")
    run("import_data", "cli", tmp_path / "train.jsonl")
    run("import_data", "cli", tmp_path / "test.jsonl", "--split", "test")
    run("import_data", "cli", tmp_path / "text.jsonl", "--text-only")
    assert "Version 1 is now in use" in run(
        "train", "cli", "--model", "joint", "--encoder", encoder
    )
    run("train", "cli", "--model", "bag")

    scores = json.loads(run("evaluate", "cli", "--json"))
    assert scores["test"]["triples"] == 10
    assert scores["test"]["f1"] > 0.8
    run("predict", "cli")
    counts = json.loads(run("status", "cli", "--json"))
    assert (counts["passages"], counts["settled_triples"]) == (90, 50)
    assert counts["proposals_pending"] > 20
    assert not Project.objects.get().proposals.exclude(passage__split="train").exists()
    assert "Joint extractor has nothing new to read" in run("predict", "cli")

    for model in ("joint", "bag"):
        extracted = run("extract", "cli", tmp_path / "test.jsonl", "--model", model)
        lines = list(map(json.loads, extracted.splitlines()))
        assert [line["ID"] for line in lines] == [f"test{i}" for i in range(10)]
        found = [spo for line in lines for spo in line["spo_list"]]
        assert {(spo["relation"], 0 < spo["score"] <= 1) for spo in found} == {(FAULT, True)}
        assert not any(line["complete"] for line in lines)
    assert json.loads(run("status", "cli", "--json")) == counts

    run("export", "cli", "--format", "csv", "--output", tmp_path / "graph.csv")
    assert len((tmp_path / "graph.csv").read_bytes().splitlines()) == counts["facts"] + 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["status", "nowhere"], r"no project “nowhere” \(projects: faults\)"),
        (["create_project", "faults"], "already exists"),
        (["create_project", "two words"], "valid “slug”"),
        (["create_project", "new", "--annotators", "0"], "greater than or equal to 1"),
        (["create_project", "new", "--ontology", "faults"], "neither a file nor one of"),
        (["add_member", "faults", "two words", "--role", "manager"], "valid username"),
        (["import_data", "faults", "missing.txt"], "does not exist"),
        (["train", "faults", "--model", "bag"], "nothing to learn from"),
        (["predict", "faults"], "Train it first"),
        (["evaluate", "faults"], "Train it first"),
        (["export", "faults", "--format", "csv", "--output", "no/folder.csv"], "No such file"),
    ],
)
def test_bad_input_ends_with_one_message(project, run, arguments, message):
    with pytest.raises(CommandError, match=message):
        run(*arguments)
    assert Project.objects.count() == 1


def test_one_bad_file_in_a_folder_does_not_stop_the_others(project, run, tmp_path):
    (tmp_path / "a.jsonl").write_bytes(json_lines(record(LEAK, PUMP), {"txet": "甲"}))
    (tmp_path / "b.txt").write_text("阀门卡滞。", "gbk")
    with pytest.raises(CommandError, match=r"a\.jsonl, line 2: The record has no “text”"):
        run("import_data", "faults", tmp_path)
    assert project.passages.get().text == "阀门卡滞。"


def test_an_ontology_comes_from_a_file(run):
    run("create_project", "own", "--ontology", files("ontology") / "presets" / "fault.toml")
    assert FAULT in Project.objects.get().catalogue.schema.relations


@pytest.mark.django_db(transaction=True)
def test_without_its_encoder_one_job_says_so_and_the_other_works(
    project, manager, settings, tmp_path
):
    settings.ENCODER = str(tmp_path / "missing")
    # Complete passages that deny pairs, so that the new pairs are not all taught as NA.
    denials = (record(f"第{n}次查{p}，没有{s}。") for n in range(7) for p in PARTS for s in STATES)
    load(project, *reports()[:40], *denials, *(line["text"] for line in reports()[40:60]))
    manager.press("retrain")
    for job in project.jobs.all():
        getattr(tasks, job.kind)(job.pk)
    assert dict(Job.objects.values_list("kind", "state")) == {
        "train_bag": "done",
        "train_joint": "failed",
    }
    assert "could not be downloaded or read" in manager.open("models").text
    assert status(project).proposals_pending > 0


def test_the_sample_imports_whole_and_has_work_in_every_queue(db):
    project, passwords = create_sample()
    counts = status(project)
    assert not project.changes.filter(action="import").exclude(detail__skipped=0).exists()
    assert min(counts.unlabelled, counts.settled, counts.facts) > 100
    assert counts.disputed > 0
    assert all(has_work(project, member.user) for member in project.members.all())
    assert len(set(passwords.values())) == 4
