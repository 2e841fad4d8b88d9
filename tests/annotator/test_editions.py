"""A passage that was complete before the ontology grew says nothing of what was added."""

import pytest

from annotator.actions.exports import export
from annotator.actions.ontology.revising import revise
from annotator.actions.projects import create_project
from annotator.actions.review.passages import Review, save_review
from annotator.models import Project
from annotator.queries import exports
from annotator.queries.ontology.terms import document_of
from annotator.queries.training import examples_of
from extraction.types import Additions, Labels
from ontology import editing
from ontology.spec import OntologySpec, PairsSpec, RelationSpec, TermSpec, grouped
from tests.cast import bring, load, propose, version
from tests.texts import fault, record

TEXT = "水泵漏水。"
LEAK = fault(TEXT, "水泵", "漏水")
NOTHING = Additions()
PLACE = Additions(frozenset({"工位"}), frozenset({("部件单元", "位于", "工位")}))
FAULTS = Additions(kinds=frozenset({LEAK.kind}))


@pytest.fixture
def edit(project, manager):
    def apply(change, *arguments):
        revise(project, manager.user, change(document_of(project), *arguments), confirmed=True)

    return apply


@pytest.fixture
def add_place(edit):
    relation = RelationSpec("位于", pairs=(PairsSpec(("部件单元",), ("工位",)),))
    spec = OntologySpec(
        entity_types=(TermSpec("部件单元"), TermSpec("工位")), relations=(relation,)
    )
    return lambda: edit(editing.extending, spec)


def additions(project):
    project.ontology.refresh_from_db()
    examples = examples_of(
        project, project.passages.filter(complete=True).values_list("pk", flat=True)
    ).values()
    return [example.additions for example in examples]


def test_only_earlier_passages_are_silent_on_an_addition(project, add_place):
    load(project, record(TEXT, LEAK), "油管开裂。")
    add_place()
    load(project, record("油管开裂。"), record("滤网变形。"))
    assert additions(project) == [PLACE, NOTHING, NOTHING]
    assert [found.complete for found in exports.records(project)] == [False, True, True]


def test_an_import_that_extends_the_ontology_is_an_addition_too(project):
    load(project, record(TEXT, LEAK))
    load(project, record("油管开裂。", LEAK._replace(relation="出现")), extend_ontology=True)
    added = Additions(kinds=frozenset({("部件单元", "出现", "故障状态")}))
    assert additions(project) == [added, NOTHING]


def test_annotators_vouch_for_what_they_were_shown(project, first, second, add_place):
    load(project, TEXT, "油管开裂。")
    in_hand = first.claim()
    add_place()
    first.submit(in_hand)
    for person in (second, first, second):
        person.label()
    assert additions(project) == [PLACE, NOTHING]


@pytest.mark.parametrize(("again", "expected"), [(False, PLACE), (True, NOTHING)])
def test_a_reviewer_vouches_anew_only_by_saying_so(project, reviewer, add_place, again, expected):
    load(project, TEXT)
    passage = project.passages.get()
    propose(project, version(project, "joint"), passage, LEAK)
    save_review(project, reviewer.user, passage, Review(Labels(), complete=True), passage.revision)
    add_place()
    corrected = Review(Labels.of([LEAK]), complete=again)
    save_review(project, reviewer.user, passage, corrected, passage.revision)
    assert additions(project) == [expected]


def test_a_restored_relation_is_new_only_to_those_that_came_meanwhile(project, edit):
    load(project, record(TEXT, LEAK))
    edit(editing.changing, "relations", "部件故障", {"retired": True})
    load(project, record("油管开裂。"))
    edit(editing.changing, "relations", "部件故障", {"retired": False})
    assert additions(project) == [NOTHING, FAULTS]


def test_a_pair_that_left_with_its_triples_is_new_when_it_returns(project, edit):
    load(project, record(TEXT, LEAK))
    for pairs in ([], [("部件单元", "故障状态")]):
        edit(editing.changing, "relations", "部件故障", {"pairs": grouped(pairs)})
    assert additions(project) == [FAULTS]


def test_merging_or_making_symmetric_adds_nothing(project, edit):
    load(project, record(TEXT, LEAK))
    edit(editing.merging, "entity_types", "部件单元", "性能表征")
    edit(editing.changing, "relations", "部件故障", {"symmetric": True})
    assert additions(project) == [NOTHING]


def test_a_round_trip_keeps_what_nobody_looked_for(project, add_place):
    load(project, record(TEXT, LEAK), record("一切正常。"))
    add_place()
    load(project, record("油管开裂。", LEAK))
    copy = create_project(Project(slug="copy", name="copy"), document_of(project), None)
    bring(copy, "all.jsonl", b"".join(export(project, None, "jsonl")))
    assert additions(copy) == additions(project) == [PLACE, PLACE, NOTHING]


def test_an_adjudicator_vouches_only_for_what_the_annotators_were_shown(
    project, first, second, reviewer, add_place
):
    load(project, TEXT)
    first.label(LEAK)
    second.label()
    add_place()
    reviewer.settle(project.passages.get(), LEAK)
    assert additions(project) == [PLACE]
