"""What a large graph does otherwise. The limits are lowered, so that a small one is large."""

import pytest

from annotator.actions.base import ConflictError
from annotator.actions.exports import export
from annotator.actions.graph import edits, following
from annotator.actions.graph.undoing import undo
from annotator.actions.ontology.revising import preview, revise
from annotator.queries import paging
from annotator.queries.graph import bundles, duplicates, overview, paths
from annotator.queries.graph.choice import Choice
from annotator.queries.graph.lens import Lens
from annotator.queries.ontology.terms import document_of
from annotator.tasks import graph as tasks
from ontology import editing
from tests.annotator.api.conftest import Script
from tests.cast import facts
from tests.firms import SUPPLIES, named, state, tabulate

TASKS = {
    "refile": tasks.refile,
    "duplicates": tasks.find_duplicates,
    "survey": tasks.survey,
    "migrate": tasks.migrate,
}


def work(project):
    for job in project.jobs.filter(state="queued").order_by("id"):
        TASKS[job.kind](job.pk)
    assert not project.jobs.exclude(state="done").values_list("outcome")


@pytest.fixture
def hubs(project, monkeypatch):
    monkeypatch.setattr(following, "MOST_AT_ONCE", 2)
    tabulate(project, *((name, SUPPLIES, "总厂") for name in "甲乙丙"), ("甲", SUPPLIES, "本厂"))
    return named(project, "总厂"), named(project, "本厂")


def test_a_hubs_facts_are_moved_by_a_job_and_nothing_is_exported_halfway(project, manager, hubs):
    edits.merge(project, manager.user, *hubs)
    assert "catching up" in manager.open("entity", hubs[1].pk).text
    assert "cannot be stopped" in manager.press("cancel_job", project.jobs.get().pk).text
    with pytest.raises(ConflictError):
        export(project, manager.user, "csv")
    work(project)
    assert facts(project) == sorted((name, SUPPLIES, "本厂") for name in "甲乙丙")
    assert "catching up" not in manager.open("graph").text


def test_a_merge_may_be_undone_before_its_job_has_run(project, manager, hubs):
    before = facts(project)
    undo(project, manager.user, edits.merge(project, manager.user, *hubs))
    work(project)
    assert facts(project) == before


def test_filters_on_a_hub_give_a_count_only_if_it_is_exact(project, monkeypatch):
    for tag, names in (("一号舰", "甲乙丙丁戊己"), ("二号舰", "庚辛")):
        state(project, *((name, SUPPLIES, "总厂") for name in names), name=f"{tag}.jsonl", tag=tag)
    monkeypatch.setattr(bundles, "_READ_WHOLE", 3)
    monkeypatch.setattr(bundles, "_MOST_TRIED", 4)
    monkeypatch.setattr(overview, "_READ_WHOLE", 3)
    monkeypatch.setattr(overview, "_SAMPLE", 4)
    many, few = (Lens(project, Choice(tags=(tag,))) for tag in ("一号舰", "二号舰"))
    hub = named(project, "总厂").pk
    found = [bundles.bundles(lens, [hub])[0] for lens in (many, few, Lens(project))]
    assert [(b.total, b.is_counted) for b in found] == [(4, False), (2, True), (8, True)]
    assert [overview.overview(lens).is_part for lens in (many, few)] == [True, False]


def test_a_path_between_hubs_is_found_without_reading_them(project, reviewer, monkeypatch):
    monkeypatch.setattr(paths, "_QUICK", 6)
    spokes = [(f"{hub}{n}", SUPPLIES, hub) for hub in "东西" for n in range(9)]
    tabulate(project, *spokes, ("东", "Owns", "西"), ("远", SUPPLIES, "方"))
    start, goal, apart = (named(project, name).pk for name in ("东1", "西1", "远"))
    found = Script(reviewer).get(f"paths/?start={start}&goal={goal}")
    assert [(f["head"]["name"], f["tail"]["name"]) for f in found["paths"][0]] == [
        ("东1", "东"),
        ("东", "西"),
        ("西1", "西"),
    ]
    assert not found["gave_up"]
    assert paths.shortest_paths(Lens(project), start, apart) == ([], False)


def test_a_job_compares_the_names_that_a_page_cannot(project, reviewer, monkeypatch):
    monkeypatch.setattr(duplicates, "AT_ONCE", 1)
    tabulate(project, *((n, SUPPLIES, "总厂") for n in ("鞍钢", "鞍钢公司", "本钢", "本钢公司")))
    assert reviewer.open("duplicates").context["rows"] == []
    reviewer.press("compare_names")
    work(project)
    rows = reviewer.open("duplicates").context["rows"]
    ticked = [f"{pair.entity} {pair.other}" for pair, *_ in rows]
    page = reviewer.press("duplicates", ticked=[*ticked, ticked[0]])
    assert "Pairs merged: 2 of 3" in page.text
    assert (page.context["rows"], len(facts(project))) == ([], 2)


def test_jobs_count_and_carry_out_an_ontology_edit(project, manager, monkeypatch):
    state(project, *((name, SUPPLIES, "总厂") for name in "甲乙丙丁戊己"))
    monkeypatch.setattr(paging, "FEW", 5)
    supplies, owns = (project.catalogue.relations.by_name[name].pk for name in (SUPPLIES, "Owns"))
    waiting = manager.press("change_relation", supplies, action="merge", into=owns)
    assert "Nothing is saved yet" in waiting.text
    work(project)
    asked = manager.get(waiting.request["PATH_INFO"]).context
    assert ("Facts", 6) in asked["effects"][0]["counts"]
    answer = {"document": asked["document"], "warned": asked["warned"]}
    page = manager.press("confirm_ontology", revision=project.ontology.revision, **answer)
    assert "catching up" in page.text
    manager.press("rename", project.entities.get(name="甲").pk, name="甲厂")
    manager.press("retract", project.facts.first().pk)
    manager.press("settings", name="renamed", annotators=1)
    assert (project.edits.count(), project.rulings.count()) == (0, 0)
    assert not project.changes.filter(action="change_settings").exists()
    work(project)
    project.ontology.refresh_from_db()
    assert {relation for _, relation, _ in facts(project)} == {"Owns"}


def test_a_relation_that_is_first_used_after_the_count_is_not_deleted(
    project, manager, monkeypatch
):
    state(project, *((name, SUPPLIES, "总厂") for name in "甲乙丙丁戊己"))
    monkeypatch.setattr(paging, "FEW", 5)
    script = Script(manager)
    document = script.get("ontology/")["ontology"]
    document["relations"] = [r for r in document["relations"] if r["name"] != "Owns"]
    assert script.put("ontology/", 202, ontology=document)["kind"] == "survey"
    work(project)
    state(project, ("甲", "Owns", "乙"), name="later.jsonl")
    assert (
        script.put("ontology/", 409, ontology=document)["impact"]["work"]["retired"]["facts"] == 1
    )


def test_same_as_says_how_many_facts_leave_and_return(project, manager):
    tabulate(project, ("甲", "Cooperates_with", "乙"), ("丙", "Cooperates_with", "丁"))
    edits.merge(project, manager.user, named(project, "甲"), named(project, "乙"))
    for same_as, left in ((True, 1), (False, 2)):
        change = {"same_as": same_as}
        wanted = editing.changing(document_of(project), "relations", "Cooperates_with", change)
        assert preview(project, wanted).counts("refiled")["facts"] == 1
        revise(project, manager.user, wanted, confirmed=True)
        assert len(facts(project)) == left
