import io

import pytest
from django.db.models import F

from annotator.actions.base import ConflictError, writing
from annotator.actions.graph.edits import merge
from annotator.actions.graph.evidence import linked
from annotator.actions.graph.merging import add_aliases
from annotator.actions.graph.rulings import rule, rule_on
from annotator.actions.graph.undoing import undo
from annotator.actions.imports.files import ImportOptions, import_file
from annotator.actions.ontology.revising import UnconfirmedError, revise
from annotator.actions.review.verdicts import judge, withdraw
from annotator.models import Evidence, Passage, Project
from annotator.queries.training import snapshot
from extraction.types import Entity, Fact, Labels, Triple
from ontology import editing, spec
from ontology.labels import unpack
from tests.cast import editor_state, facts, load
from tests.texts import (
    BEARING,
    FAULT,
    LEAK,
    MEASURE,
    MEASURE_FAULT,
    PART,
    PART_OF,
    PUMP,
    STATE,
    record,
    spo,
)

MEASURED = Triple(PUMP.head._replace(type=MEASURE), MEASURE_FAULT, PUMP.tail)
NAMES = ImportOptions(format="aliases")
INSIDE = Triple(BEARING.head, PART_OF, PUMP.head)


class Editor:
    """Uses the pages as a browser would."""

    def __init__(self, manager):
        self.manager, self.project = manager, manager.project

    def send(self, view, *arguments, **data):
        self.page = self.manager.press(view, *arguments, **data)
        self.project.refresh_from_db()
        return self

    def place(self, name):
        catalogue = self.project.catalogue
        if name in catalogue.types.by_name:
            return "entity_type", catalogue.types.by_name[name].pk
        return "relation", catalogue.relations.by_name[name].pk

    def save(self, term, **changes):
        form = self.manager.open(*self.place(term)).context["form"]
        data = {field.name: field.value() or "" for field in form}
        if form.kind == "relations":
            data["pairs"] = [cell.value for _, row in form.grid() for cell in row if cell.ticked]
        data["revision"] = self.project.ontology.revision
        return self.send(*self.place(term), **data | changes)

    def do(self, action, name, into=None):
        view, pk = self.place(name)
        return self.send(f"change_{view}", pk, action=action, into=self.place(into or name)[1])

    def counts(self):
        effects = self.page.context["effects"]
        return {e["name"]: {str(name): n for name, n in e["counts"]} for e in effects}

    def confirm(self, answer="Saved."):
        form = {name: self.page.context[name] for name in ("document", "warned")}
        revision = self.project.ontology.revision
        assert answer in self.send("confirm_ontology", revision=revision, **form).text

    @property
    def text(self):
        return self.page.text


@pytest.fixture
def editor(manager):
    return Editor(manager)


def proposed(text, *triples):
    return {"text": text, "spo_list": [spo(text, triple, score=0.9) for triple in triples]}


def answer(project):
    return project.passages.get().answer_labels(project)


def uids(project):
    return set(project.entities.values_list("uid", flat=True))


def test_an_added_type_and_relation_can_be_labelled_at_once(project, editor, first):
    common = {"colour": "#123456", "key": "", "direction": "directed"}
    editor.send("new_entity_type", name="Tool", revision=project.ontology.revision, **common)
    pair = f"{editor.place('Tool')[1]}-{editor.place(PART)[1]}"
    revision = project.ontology.revision
    editor.send("new_relation", name="Used_for", revision=revision, pairs=pair, **common)
    load(project, LEAK)
    first.label(Triple(PUMP.head._replace(type="Tool"), "Used_for", BEARING.head))
    assert project.catalogue.relations.by_name["Used_for"].key == "5"


def test_a_rename_keeps_work_and_ids_and_old_files_still_import(project, editor):
    load(project, record(LEAK, PUMP))
    before = uids(project)
    assert "Saved." in editor.save(PART, name="Part", label_zh="零件", colour="#000000").text
    assert {mention.type for mention in answer(project).mentions} == {"Part", STATE}
    load(project, record(LEAK + "！", PUMP))
    assert (uids(project), project.facts.get().evidence.count()) == (before, 2)

    # The name is free again, and its entities get ids of their own.
    editor.send("new_entity_type", name=PART, colour="#111111", revision=project.ontology.revision)
    editor.save(
        FAULT, pairs=[f"{editor.place(n)[1]}-{editor.place(STATE)[1]}" for n in (PART, "Part")]
    )
    load(project, record(LEAK + "？", PUMP))
    assert len(uids(project) - before) == 1


def test_a_faulty_or_stale_form_keeps_what_was_typed(project, editor):
    assert "declared twice" in editor.save(PART, name=STATE, example_en="my words").text
    assert "my words" in editor.text
    stale = project.ontology.revision
    editor.save(STATE, colour="#000000")
    assert "while you had it open" in editor.save(PART, name="Part", revision=stale).text
    assert PART in project.catalogue.types.by_name


def test_a_retired_type_stays_in_the_work_and_is_neither_offered_nor_learnt(project, editor, first):
    load(project, record(LEAK, PUMP, MEASURED), proposed(LEAK + "！", MEASURED))
    own = first.label(MEASURED)
    editor.do("retire", MEASURE)
    assert editor.counts() == {
        "removed": {"Proposals": 1},
        "retired": {"Annotations": 1, "Settled passages": 1, "Facts": 1, "Entities": 1},
    }
    assert not project.catalogue.types.retired
    editor.confirm()
    assert (len(facts(project)), project.proposals.count()) == (2, 0)
    assert [example.labels for example in snapshot(project, "joint").labelled] == [
        Labels.of([PUMP])
    ]
    types = editor_state(first.open("annotation", own.pk))["ontology"]["types"]
    assert [t["id"] for t in types if not t["offered"]] == [editor.place(MEASURE)[1]]

    assert first.submit(own, MEASURED, BEARING, revision=1).status_code == 200
    another = MEASURED._replace(tail=BEARING.tail)
    assert first.submit(own, another, revision=2).status_code == 422
    editor.do("restore", MEASURE)
    assert first.submit(own, another, revision=2).status_code == 200


def test_a_reviewer_may_keep_a_retired_relation(project, editor, reviewer):
    load(project, record(LEAK, PUMP, annotator="a"), record(LEAK, INSIDE, annotator="b"))
    editor.do("retire", PART_OF).confirm()
    passage = project.passages.get()
    assert "has been retired" in reviewer.settle(passage, INSIDE.reversed()).text
    reviewer.settle(passage, INSIDE)
    assert facts(project) == [("轴承", PART_OF, "水泵")]


def test_only_an_unused_type_is_deleted(project, editor):
    load(project, record(LEAK, PUMP))
    for name in (MEASURE, PART):
        editor.do("delete", name).confirm()
    assert MEASURE not in project.catalogue.types.by_name
    assert [term.name for term in project.catalogue.types.retired] == [PART]
    assert answer(project).triples == {PUMP}


def test_removing_a_used_pair_says_how_much_and_the_log_keeps_it(project, editor, reviewer):
    load(project, record(LEAK, PUMP, INSIDE), proposed(LEAK + "！", PUMP, BEARING))
    settled, reviewed = project.passages.order_by("id")
    reviewer.judge(reviewed, BEARING, "accept")
    [edge] = linked(project, [Fact(Entity("阀门", PART), FAULT, Entity("卡滞", STATE))])
    rule(project, None, edge, holds=True)

    editor.save(FAULT, pairs=[])
    expected = {"Settled passages": 1, "Verdicts": 2, "Facts": 3, "Proposals": 2}
    assert (editor.counts(), len(facts(project))) == ({"removed": expected}, 4)
    editor.confirm()
    assert facts(project) == [("轴承", PART_OF, "水泵")]
    assert Passage.objects.get(pk=settled.pk).answer_labels(project) == Labels.of(
        [INSIDE], [PUMP.tail]
    )
    assert Passage.objects.get(pk=reviewed.pk).state == "open"
    assert project.changes.get(action="migrate").detail["labels"] == settled.answer


def test_merging_settles_disputes_about_nothing_else(project, editor, manager):
    load(project, record(LEAK, PUMP, annotator="a"), record(LEAK, MEASURED, annotator="b"))
    editor.do("merge", MEASURE, PART).confirm()
    assert project.passages.get().state == "disputed"
    editor.do("merge", MEASURE_FAULT, FAULT).confirm()
    assert facts(project) == [("水泵", FAULT, "漏水")]
    firsts = {unpack(own.first_labels, project.catalogue) for own in project.annotations.all()}
    assert firsts == {Labels.of([PUMP])}
    assert manager.open("agreement").status_code == 200


def test_merged_types_join_their_entities_aliases_and_rulings(project, editor):
    worn = Triple(BEARING.head._replace(type=MEASURE), MEASURE_FAULT, BEARING.tail)
    load(project, record(LEAK, PUMP, MEASURED, worn))
    with writing(project):
        add_aliases(project, [(Entity("水泵", MEASURE), "泵"), (Entity("轴承", MEASURE), "轴瓦")])
        rule(project, None, linked(project, [MEASURED.fact_in(LEAK)])[0], holds=False)
    import_file(
        project, None, io.BytesIO(f"name,type,aliases\n水泵,{MEASURE},".encode()), "n.csv", NAMES
    )
    kept = uids(project) - {project.entities.get(name="水泵", type__name=MEASURE).uid}
    editor.do("merge", MEASURE, PART).confirm()
    assert uids(project) == kept
    assert project.entities.get(name="水泵", listed=True).listings.exists()
    aliases = project.entities.exclude(root=None).values_list("name", "root__name", "type__name")
    assert sorted(aliases) == [("泵", "水泵", PART), ("轴瓦", "轴承", PART)]
    assert facts(project) == [("水泵", FAULT, "漏水"), ("轴承", MEASURE_FAULT, "磨损")]
    editor.do("merge", MEASURE_FAULT, FAULT).confirm()
    assert facts(project) == [("水泵", FAULT, "漏水"), ("轴承", FAULT, "磨损")]
    assert Evidence.objects.count() == len(answer(project).triples) == 2


def test_a_merge_of_entities_can_be_undone_after_their_types_have_merged(project, editor, manager):
    for kind, relation in ((PART, FAULT), (MEASURE, MEASURE_FAULT)):
        for name in ("水泵", "泵"):
            stated = Fact(Entity(name, kind), relation, Entity("漏水", STATE))
            rule_on(project, manager.user, stated, holds=True)
    pump, short = project.entities.filter(type__name=MEASURE).order_by("pk")
    edit = merge(project, manager.user, short, pump)
    wanted = editing.merging(editing.spec_of(project.catalogue), "entity_types", MEASURE, PART)
    revise(project, manager.user, wanted, confirmed=True)
    assert {head for head, _, _ in facts(project)} == {"水泵"}
    undo(project, manager.user, edit)
    assert len(facts(project)) == 4


def test_a_draft_from_before_a_merge_is_saved_under_the_new_type(project, editor, first):
    load(project, LEAK)
    own, draft = first.claim(), first.packed([MEASURED])
    editor.do("merge", MEASURE, PART).confirm()
    editor.do("merge", PART, STATE).confirm()
    assert first.send("annotation", own.pk, labels=draft, revision=0).status_code == 200
    own.refresh_from_db()
    assert {mention.type for mention in unpack(own.labels, project.catalogue).mentions} == {STATE}


def test_a_relation_made_symmetric_has_one_fact_and_one_verdict_a_pair(project, editor, reviewer):
    both = INSIDE, INSIDE.reversed()
    load(project, record(LEAK, *both), proposed(LEAK + "！", *both))
    reviewed = project.passages.order_by("id").last()
    reviewer.judge(reviewed, INSIDE.reversed(), "reject")
    reviewer.judge(reviewed, INSIDE, "accept")
    editor.save(PART_OF, direction="symmetric").confirm()
    assert project.facts.get().head.uid < project.facts.get().tail.uid
    assert Evidence.objects.filter(head_start__lt=F("tail_start"), head__name="水泵").count() == 2
    verdict = project.verdicts.get()
    assert (verdict.accepted, verdict.triple(project.catalogue)) == (True, INSIDE.reversed())
    assert project.proposals.get().verdict == verdict

    assert "Nobody recorded a direction" in editor.save(PART_OF, direction="directed").text
    assert project.catalogue.schema.symmetric == {PART_OF}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_downloaded_file_goes_back_in_however_it_is_saved(project, editor, manager, encoding):
    text = b"".join(manager.open("ontology_file").streaming_content).decode()
    edited = text.replace(f'name = "{PART_OF}"', f'name = "属于"\nformerly = ["{PART_OF}"]')
    upload = io.BytesIO(edited.replace("\n", "\r\n").encode(encoding))
    assert editor.send("ontology_file", file=upload).page.context["edits"] == [
        ("rename", "属于", PART_OF)
    ]
    editor.confirm()
    assert project.catalogue.relations.find(PART_OF).name == "属于"


def test_a_preset_replaces_what_no_work_uses(project, editor):
    load(project, record(LEAK, PUMP))
    editor.send("ontology_file", preset="supplier-network").confirm()
    catalogue = project.catalogue
    assert catalogue.schema.entity_types == ("Organization", "Product", "Model")
    assert [term.name for term in (*catalogue.types.retired, *catalogue.relations.retired)] == [
        *(PART, STATE, FAULT)
    ]
    assert project.ontology.guidelines == spec.preset("supplier-network").guidelines_in("zh")


def test_nothing_is_written_with_an_ontology_that_has_been_narrowed_since(project, manager):
    load(project, record(LEAK, PUMP))
    stale = Project.objects.select_related("ontology").get()
    wanted = editing.merging(editing.spec_of(project.catalogue), "entity_types", PART, MEASURE)
    with pytest.raises(UnconfirmedError):
        revise(project, manager.user, wanted)
    revise(project, manager.user, wanted, confirmed=True)
    with pytest.raises(ConflictError), writing(stale):
        pass


def test_an_import_is_undone_after_a_merge_unless_it_would_bring_old_labels_back(project, editor):
    load(project, record(LEAK, MEASURED, annotator="a"))
    added = load(project, record(LEAK, PUMP, annotator="b"), name="b.jsonl").imported
    apart = load(project, record(LEAK + "！", MEASURED), name="c.jsonl").imported
    editor.do("merge", MEASURE, PART).confirm()
    assert "may no longer fit" in editor.send("undo_import", added.pk).text
    assert "has been undone" in editor.send("undo_import", apart.pk).text


def test_retracting_the_wrong_direction_does_not_cost_the_right_one(project, editor):
    false = Triple(INSIDE.head, PART_OF, PUMP.tail._replace(type=PART))
    load(project, record(LEAK, INSIDE, INSIDE.reversed(), false))
    for triple in (INSIDE.reversed(), false):
        rule_on(project, None, triple.fact_in(LEAK), holds=False)
    editor.save(PART_OF, direction="symmetric").confirm()
    assert [set(fact) for fact in facts(project)] == [{"轴承", PART_OF, "水泵"}]
    assert project.rulings.get().tail.name == "漏水"


def test_a_denial_counts_as_work(project, editor):
    rule_on(project, None, PUMP.fact_in(LEAK), holds=False)
    assert editor.save(FAULT, pairs=[]).counts() == {"removed": {"Verdicts": 1}}


def test_work_that_is_done_while_the_question_is_open_is_asked_about(project, editor, first):
    load(project, proposed(LEAK, PUMP))
    assert editor.save(FAULT, pairs=[]).counts() == {"removed": {"Proposals": 1}}
    own = first.label(PUMP)
    editor.confirm("more work than you were shown")
    assert editor.counts()["removed"]["Annotations"] == 1
    own.refresh_from_db()
    assert own.labels["triples"]
    editor.confirm()


def test_a_type_that_only_a_corrected_proposal_has_is_retired(project, editor, reviewer):
    editor.save(
        FAULT, pairs=[f"{editor.place(n)[1]}-{editor.place(STATE)[1]}" for n in (PART, MEASURE)]
    )
    load(project, proposed(LEAK, MEASURED._replace(relation=FAULT)))
    passage = project.passages.get()
    judge(project, reviewer.user, passage, PUMP, True)
    editor.do("delete", MEASURE).confirm()
    assert [term.name for term in project.catalogue.types.retired] == [MEASURE]
    assert reviewer.open("review_passage", passage.pk).status_code == 200


def test_a_retired_proposal_does_not_wait_again(project, editor, reviewer):
    load(project, proposed(LEAK, PUMP, INSIDE))
    for triple in (PUMP, INSIDE):
        judge(project, reviewer.user, project.passages.get(), triple, True)
    editor.do("retire", PART_OF).confirm()
    for verdict in project.verdicts.all():
        withdraw(project, reviewer.user, verdict)
    assert project.proposals.get().triple(project.catalogue) == PUMP
