"""After any run of edits, all work obeys the ontology and the graph is what the work says."""

import random
from collections import Counter
from contextlib import suppress
from itertools import permutations

import pytest

from annotator.actions.jobs import catching_up
from annotator.actions.ontology.migrating import migrate
from annotator.actions.ontology.revising import revise
from annotator.actions.review.verdicts import judge
from annotator.models import Evidence
from annotator.queries.adjudication import standing_labels
from annotator.queries.claims import claims_of, statement_of
from annotator.queries.graph.tallies import entities_by_type, facts_by_relation
from annotator.queries.ontology import impact
from annotator.tasks import graph as tasks
from extraction.types import Labels, Mention, Triple
from ontology import editing
from ontology.labels import pack, unpack
from ontology.migration import Migration
from ontology.spec import OntologySpec, PairsSpec, RelationSpec, TermSpec, grouped
from tests.cast import load
from tests.texts import record, spo

TYPES, RELATIONS = ("A", "B", "C"), ("p", "q", "r")
EVERY_PAIR = (PairsSpec(TYPES, TYPES),)


def fill(project, user, draw):
    def triples():
        spans = draw.choices(list(permutations(range(3), 2)), k=4)
        ends = ([Mention(at, at + 1, draw.choice(TYPES)) for at in pair] for pair in spans)
        return [Triple(head, draw.choice(RELATIONS), tail) for head, tail in ends]

    texts = ["".join(order) for order in permutations("甲乙丙")]
    load(project, *(record(text, *triples()) for text in texts[:2]))
    load(project, *(record(text, *triples(), annotator=who) for text in texts[2:4] for who in "ab"))
    load(
        project,
        *({"text": x, "spo_list": [spo(x, t, score=1) for t in triples()]} for x in texts[4:]),
    )
    for proposal in project.proposals.order_by("id")[::2]:
        triple = proposal.triple(project.catalogue)
        judge(project, user, proposal.passage, triple, draw.random() < 0.7)


def any_edit(spec, draw):
    kind = draw.choice(["entity_types", "relations"])
    names = [term.name for term in spec.terms(kind)]
    relation = draw.choice(spec.relations)
    edits = [
        editing.changing(spec, kind, draw.choice(names), {"retired": draw.random() < 0.5}),
        editing.changing(spec, "relations", relation.name, {"symmetric": True}),
        editing.changing(
            spec, "relations", relation.name, {"pairs": grouped(relation.each_pair()[2:])}
        ),
    ]
    directions = {getattr(term, "symmetric", False) for term in spec.terms(kind)}
    if len(names) > 1 and len(directions) == 1:
        edits += [editing.merging(spec, kind, *draw.sample(names, 2))] * 2
    return draw.choice(edits)


def check(project):
    catalogue = project.catalogue
    types, relations = catalogue.types.by_id, catalogue.relations.by_id
    allowed = {
        (types[h].name, relations[r].name, types[t].name) for h, r, t in catalogue.all_pair_ids
    }
    stored = [
        labels for own in project.annotations.all() for labels in (own.labels, own.first_labels)
    ]
    stored += [passage.answer for passage in project.passages.exclude(answer=None)]
    assert all(pack(unpack(labels, catalogue), catalogue) == labels for labels in stored)
    rows = [*project.verdicts.all(), *project.proposals.all()]
    held = [unpack(labels, catalogue) for labels in stored]
    for labels in (*held, Labels.of(row.triple(catalogue) for row in rows)):
        for triple in labels.triples:
            assert (triple.head.type, triple.relation, triple.tail.type) in allowed
            assert catalogue.schema.canonical(triple) == triple

    def claims(stated):
        return claims_of(project, [statement_of(t.fact_in(p.text), catalogue) for p, t in stated])

    stated = [
        (p, t) for p in project.passages.all() for t in standing_labels(project, p)[0].triples
    ]
    assert set(project.facts.values_list("claim", flat=True)) == set(claims(stated))
    assert Evidence.objects.count() == len(stated)
    proposals = project.proposals.all()
    assert [p.claim for p in proposals] == claims(
        [(p.passage, p.triple(catalogue)) for p in proposals]
    )
    assert all(e.degree == e.outgoing.count() + e.incoming.count() for e in project.entities.all())
    assert facts_by_relation(project) == Counter(f.relation_id for f in project.facts.all())
    assert entities_by_type(project) == Counter(
        e.type_id for e in project.entities.exclude(degree=0)
    )


def start(project, user, draw):
    relations = tuple(RelationSpec(name, pairs=EVERY_PAIR) for name in RELATIONS)
    types = tuple(map(TermSpec, TYPES))
    revise(project, user, OntologySpec(entity_types=types, relations=relations))
    fill(project, user, draw)


def seeds(quick):
    return [*range(quick), *(pytest.param(n, marks=pytest.mark.slow) for n in range(quick, 12))]


@pytest.mark.parametrize("seed", seeds(2))
def test_work_follows_any_edits(project, manager, seed):
    draw = random.Random(seed)
    start(project, manager.user, draw)
    for _ in range(6):
        wanted = any_edit(editing.spec_of(project.catalogue), draw)
        revise(project, manager.user, wanted, confirmed=True)
        check(project)


class PowerCutError(Exception):
    pass


@pytest.mark.parametrize("seed", seeds(1))
def test_a_job_that_is_cut_off_and_run_again_ends_the_same(project, manager, seed, monkeypatch):
    draw = random.Random(100 + seed)
    start(project, manager.user, draw)
    monkeypatch.setattr(impact, "MOST_AT_ONCE", -1)
    monkeypatch.setattr(catching_up, "_FEWEST", 3)
    monkeypatch.setattr(catching_up, "_MOST", 3)
    for _ in range(5):
        wanted = any_edit(editing.spec_of(project.catalogue), draw)
        job = revise(project, manager.user, wanted, confirmed=True).job
        cut_at = draw.random()

        def progress(stage, done, cut_at=cut_at):
            if done > cut_at:
                raise PowerCutError

        with suppress(PowerCutError):
            migration = Migration.from_json(job.options["migration"])
            migrate(project, manager.user, migration, job.options["last_fact"], progress)
        assert manager.open("graph").status_code == 200
        tasks.migrate(job.pk)
        assert project.jobs.get(pk=job.pk).state == "done"
        check(project)
