"""Whatever people do, in whatever order, the stored graph is the one that its sources give."""

from collections import Counter, defaultdict
from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotator.actions.base import RefusedError, writing
from annotator.actions.graph import edits
from annotator.actions.graph.evidence import add_rows, linked, remove_evidence
from annotator.actions.graph.merging import add_aliases
from annotator.actions.graph.rulings import retract, rule, withdraw_ruling
from annotator.actions.graph.undoing import undo
from annotator.actions.review import proposals, verdicts
from annotator.actions.settling import settle
from annotator.models import Evidence, Passage, Proposal, Role
from annotator.queries.graph.facts import evidence_about
from annotator.queries.graph.merges import lost_by_merging
from annotator.queries.graph.tallies import entities_by_type, facts_by_relation
from extraction.text.names import fold
from extraction.types import Entity, Labels, Prediction, Triple
from ontology.labels import pack
from tests.cast import Person, load, make_project
from tests.texts import mention

FIRM, NAMES = "Organization", "甲乙丙丁"
RELATIONS = ["Supplies", "Cooperates_with", "Same_as"]


def pick(rows, number):
    rows = list(rows.order_by("pk"))
    if not rows:
        raise RefusedError
    return rows[number % len(rows)]


class World:
    """Each step takes three numbers, from which it picks what to act on."""

    def __init__(self):
        self.project = make_project("firms", "supplier-network")
        self.user = Person(self.project, "reviewer", Role.REVIEWER).user
        self.by = self.project, self.user
        load(self.project, *(f"{NAMES}，第{n}段。" for n in range(4)))
        self.passages = list(self.project.passages.order_by("pk"))
        self.table = self.project.documents.create(name="known.csv", digest=0, is_table=True)
        proposed = [Prediction(self.triple(n), 0.5) for n in range(36)]
        with writing(self.project):
            proposals.replace_proposals(self.project, None, {self.passages[3].pk: proposed})
        self.settle(0, 0, 1)
        self.settle(1, 4, 14)

    def triple(self, n):
        head, tail = n % 4, (n + 1 + n // 4 % 3) % 4
        ends = [mention(NAMES, NAMES[end], FIRM) for end in (head, tail)]
        return self.project.catalogue.schema.canonical(
            Triple(ends[0], RELATIONS[n // 12 % 3], ends[1])
        )

    def name(self, n):
        return [*NAMES, "戊", "ＡＢ", "a b"][n % 7]

    def entity(self, n):
        return pick(self.project.entities, n)

    def settle(self, a, b, c):
        passage = Passage.objects.get(pk=self.passages[a % 3].pk)
        answer = pack(Labels.of([self.triple(b), self.triple(c)]), self.project.catalogue)
        with writing(self.project):
            settle(self.project, passage, answer, Passage.Origin.IMPORT, None, complete=True)

    def judge(self, a, b, c):
        verdicts.judge(*self.by, self.passages[3], self.triple(a), b % 4 > 0)

    def withdraw_verdict(self, a, b, c):
        verdicts.withdraw(*self.by, pick(self.project.verdicts, a))

    def add_rows(self, a, b, c):
        with writing(self.project):
            add_rows(
                self.project, self.table, [(n, self.triple(n).fact_in(NAMES)) for n in (a, b, c)]
            )

    def remove_rows(self, a, b, c):
        with writing(self.project):
            remove_evidence(self.project, self.table.evidence.all())

    def add_aliases(self, a, b, c):
        with writing(self.project):
            pairs = [(Entity(self.name(x), FIRM), self.name(y)) for x, y in ((a, b), (c, a))]
            add_aliases(self.project, pairs)

    def rule(self, a, b, c):
        with writing(self.project):
            [edge] = linked(self.project, [self.triple(a).fact_in(NAMES)])
            rule(*self.by, edge, holds=b % 2 == 0)

    def retract(self, a, b, c):
        retract(*self.by, pick(self.project.facts, a))

    def withdraw_ruling(self, a, b, c):
        withdraw_ruling(*self.by, pick(self.project.rulings, a))

    def merge(self, a, b, c):
        ends = [end.root or end for end in (self.entity(a), self.entity(b))]
        filed = Evidence.objects.exclude(fact=None).exclude(relation__same_as=True)
        before = dict(filed.values_list("pk", "fact"))
        foretold = {fact.pk for fact in lost_by_merging(self.project, *ends)} & set(before.values())
        edits.merge(*self.by, *ends, despite_retractions=True)
        after = set(filed.values_list("pk", flat=True))
        assert foretold == {fact for pk, fact in before.items() if pk not in after}

    def split(self, a, b, c):
        entity = self.entity(a).root or self.entity(a)
        edits.split(*self.by, entity, [pick(evidence_about(entity).rows, b).pk], self.name(c))

    def rename(self, a, b, c):
        edits.rename(*self.by, self.entity(a), self.name(b))

    def add_alias(self, a, b, c):
        edits.add_alias(*self.by, self.entity(a), self.name(b))

    def remove_alias(self, a, b, c):
        edits.remove_alias(*self.by, pick(self.project.entities.exclude(root=None), a))

    def undo(self, a, b, c):
        undo(*self.by, pick(self.project.edits.filter(undone=False), a))

    def check(self):
        project, relations = self.project, self.project.catalogue.relations.by_id
        entities = project.entities.in_bulk()
        by_key = {entity.key: entity.pk for entity in entities.values()}

        def root(pk):
            return root(entities[pk].merged_into_id) if entities[pk].merged_into_id else pk

        def meaning(head, relation, tail):
            ends = [root(head), root(tail)]
            if relations[relation].symmetric:
                ends.sort(key=lambda pk: entities[pk].uid)
            return ends[0], relation, ends[1]

        def said(row):
            return meaning(row.head_id, row.relation_id, row.tail_id)

        holds = {said(ruling): ruling.holds for ruling in project.rulings.order_by("pk")}
        evidence = list(Evidence.objects.order_by("pk"))
        derived = defaultdict(list)
        for row in evidence:
            head, relation, tail = said(row)
            if holds.get(said(row), True) and not (relations[relation].same_as and head == tail):
                derived[said(row)].append(row)
        stored = {(f.head_id, f.relation_id, f.tail_id): f for f in project.facts.all()}
        assert sorted(stored) == sorted(derived)
        assert len(stored) == project.facts.count()
        for edge, rows in derived.items():
            fact = stored[edge]
            assert [row for row in evidence if row.fact_id == fact.pk] == rows
            assert fact.sources == len({(row.passage_id, row.document_id) for row in rows})
            assert fact.first_evidence == min(rows, key=lambda row: row.passage_id is None).pk

        degrees = Counter(end for head, _, tail in derived for end in {head, tail})
        for pk, entity in entities.items():
            assert (entity.degree, entity.root_id or pk) == (degrees[pk], root(pk))
            assert root(by_key[fold(entity.name)]) == root(pk)
        assert facts_by_relation(project) == Counter(relation for _, relation, _ in derived)
        assert entities_by_type(project) == Counter(entities[pk].type_id for pk in degrees)
        for p in project.proposals.all():
            expected = Proposal.Standing.NEW
            if {p.head_key, p.tail_key} <= set(by_key):
                edge = meaning(by_key[p.head_key], p.relation_id, by_key[p.tail_key])
                if edge in derived or not holds.get(edge, True):
                    expected = (
                        Proposal.Standing.KNOWN if edge in derived else Proposal.Standing.DENIED
                    )
            assert p.standing == expected

        approved = [
            (v.passage_id, v.triple(project.catalogue))
            for v in project.verdicts.filter(accepted=True)
        ]
        approved += [
            (p.pk, t) for p in project.passages.all() for t in p.answer_labels(project).triples
        ]
        assert sorted((pk, *triple.place) for pk, triple in approved) == sorted(
            (
                e.passage_id,
                e.head_start,
                e.head_end,
                relations[e.relation_id].name,
                e.tail_start,
                e.tail_end,
            )
            for e in evidence
            if e.passage_id
        )


STEPS = [
    *("settle", "judge", "withdraw_verdict", "add_rows", "remove_rows", "add_aliases"),
    *("rule", "retract", "withdraw_ruling", "rename", "add_alias", "remove_alias"),
    *("merge", "split", "undo") * 2,
]
number = st.integers(0, 35)
runs = st.lists(st.tuples(st.sampled_from(STEPS), number, number, number), min_size=12, max_size=20)


def check_runs(examples):
    world = World()

    @settings(max_examples=examples, suppress_health_check=list(HealthCheck))
    @given(runs)
    def check(run):
        with transaction.atomic():
            for step, *numbers in run:
                with suppress(RefusedError):
                    getattr(world, step)(*numbers)
                world.check()
            transaction.set_rollback(True)

    check()


def test_any_run_leaves_the_graph_equal_to_one_derived_afresh(db):
    check_runs(12)


@pytest.mark.slow
def test_many_more_runs(db):
    check_runs(80)
