"""Which fact each piece of evidence counts for. These run inside `writing`."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from annotator.models import Entity, Evidence, Fact, Project, Proposal, Ruling
from annotator.models.sql import execute, placeholders, rows
from annotator.queries.claims import Link, claim_between, claims_of

_AT_A_TIME = 2000
_FACTS = "SELECT claim, id FROM annotator_fact WHERE project_id = %s AND claim IN ({})"
_RULINGS = """
    SELECT claim, holds FROM annotator_ruling WHERE project_id = %s AND claim IN ({}) ORDER BY id
"""
_DEGREES = """
    UPDATE annotator_entity SET degree =
        (SELECT count(*) FROM annotator_fact WHERE head_id = annotator_entity.id)
      + (SELECT count(*) FROM annotator_fact WHERE tail_id = annotator_entity.id)
    WHERE id IN ({})
"""
_SAME_CLAIM = "project_id = annotator_proposal.project_id AND claim = annotator_proposal.claim"
_STANDINGS = f"""
    UPDATE annotator_proposal SET standing = CASE
        WHEN EXISTS (SELECT 1 FROM annotator_fact WHERE {_SAME_CLAIM})
            THEN {Proposal.Standing.KNOWN}
        WHEN EXISTS (SELECT 1 FROM annotator_ruling WHERE {_SAME_CLAIM} AND NOT holds)
            THEN {Proposal.Standing.DENIED}
        ELSE {Proposal.Standing.NEW} END
    WHERE project_id = %s AND claim IN ({{}})
"""


class Edge(NamedTuple):
    head: Link
    relation: int
    tail: Link

    @property
    def columns(self) -> dict[str, int]:
        """Of a `Linked` row."""
        ends = {"head_id": self.head.entity, "tail_id": self.tail.entity}
        return ends | {"relation_id": self.relation}

    def claim(self, project: Project) -> int:
        relation = project.catalogue.relations.by_id[self.relation]
        return claim_between(self.head.root_name, relation, self.tail.root_name)


def fact_ids(project: Project, edges: Sequence[Edge]) -> list[int | None]:
    """Missing facts are made, and the caller files evidence under them."""
    relations = project.catalogue.relations.by_id
    claims = [edge.claim(project) for edge in edges]
    known, holds = (_by_claim(query, project, claims) for query in (_FACTS, _RULINGS))
    new = {}
    for claim, (head, relation, tail) in zip(claims, edges, strict=True):
        if not holds.get(claim, True) or (relations[relation].same_as and head.root == tail.root):
            known[claim] = None
        elif claim not in known:
            if relations[relation].symmetric and tail.root_uid < head.root_uid:
                head, tail = tail, head
            ends = {"head_id": head.root, "tail_id": tail.root}
            new[claim] = Fact(project=project, claim=claim, relation_id=relation, **ends)
    Fact.objects.bulk_create(new.values())
    _count_again(project, new.values())
    return [new[claim].pk if claim in new else known[claim] for claim in claims]


def drop_unsupported(project: Project, facts: Collection[int | None]) -> None:
    """A fact leaves with its last evidence."""
    for some in _chunks(list(set(facts) - {None})):
        gone = list(Fact.objects.filter(pk__in=some, evidence=None))
        if ids := [fact.pk for fact in gone]:
            execute(f"DELETE FROM annotator_fact WHERE id IN ({placeholders(ids)})", ids)
            _count_again(project, gone)


def refile(project: Project, evidence: QuerySet[Evidence]) -> None:
    """After its links, their roots, its relation or the rulings on it have changed."""
    earlier = set()
    for some in _chunks(list(evidence.values_list("pk", flat=True))):
        filed = list(Evidence.objects.filter(pk__in=some))
        moves = defaultdict(list)
        for row, fact in zip(filed, fact_ids(project, edges_of(filed)), strict=True):
            if fact != row.fact_id:
                moves[fact].append(row.pk)
                earlier.add(row.fact_id)
        for fact, ids in moves.items():
            Evidence.objects.filter(pk__in=ids).update(fact=fact)
    drop_unsupported(project, earlier)


def follow_entities(project: Project, entities: QuerySet[Entity]) -> None:
    """After their roots have changed: rulings, facts and proposals go with them."""
    linked = Q(head__in=entities) | Q(tail__in=entities)
    keys = entities.values("key")
    named = project.proposals.filter(Q(head_key__in=keys) | Q(tail_key__in=keys))
    reclaim(project, Ruling.objects.filter(linked), Evidence.objects.filter(linked), named)


def reclaim(
    project: Project,
    rulings: QuerySet[Ruling],
    evidence: QuerySet[Evidence],
    proposals: QuerySet[Proposal],
) -> None:
    """Works the claims of these rows out again, and everything that depends on them."""
    ruled = list(rulings)
    touched = {ruling.claim for ruling in ruled}
    for ruling, edge in zip(ruled, edges_of(ruled), strict=True):
        ruling.claim = edge.claim(project)
        touched.add(ruling.claim)
    Ruling.objects.bulk_update(ruled, ["claim"], batch_size=_AT_A_TIME)
    refile(project, evidence)
    for ruling in ruled:  # it may now speak of evidence that has not moved, or no longer do so
        refile(project, evidence_near(ruling))

    columns = "pk", "claim", "head_key", "head_type", "relation", "tail_key", "tail_type"
    found = list(proposals.values_list(*columns))
    claims = claims_of(project, [(row[2:4], row[4], row[5:]) for row in found])
    for (pk, old, *_), claim in zip(found, claims, strict=True):
        if claim != old:
            execute("UPDATE annotator_proposal SET claim = %s WHERE id = %s", [claim, pk])
            touched.add(claim)
    update_standings(project, touched)


def evidence_near(ruling: Ruling) -> QuerySet[Evidence]:
    """All that the ruling speaks of, and whatever else of its relation lies dormant."""
    filed = Fact.objects.filter(project=ruling.project_id, claim=ruling.claim).values("pk")
    return Evidence.objects.filter(Q(fact__in=filed) | Q(fact=None, relation=ruling.relation_id))


def edges_of(statements: Sequence[Evidence] | Sequence[Ruling]) -> list[Edge]:
    links = {}
    for some in _chunks(list({pk for row in statements for pk in (row.head_id, row.tail_id)})):
        for entity in Entity.objects.filter(pk__in=some).select_related("root"):
            root = entity.root or entity
            links[entity.pk] = Link(entity.pk, root.pk, root.uid, (root.key, root.type_id))
    return [Edge(links[row.head_id], row.relation_id, links[row.tail_id]) for row in statements]


def update_standings(project: Project, claims: Collection[int]) -> None:
    for some in _chunks(list(set(claims))):
        execute(_STANDINGS.format(placeholders(some)), [project.pk, *some])


def _count_again(project: Project, facts: Collection[Fact]) -> None:
    """After these have come or gone."""
    for some in _chunks(list({pk for fact in facts for pk in (fact.head_id, fact.tail_id)})):
        execute(_DEGREES.format(placeholders(some)), some)
    update_standings(project, [fact.claim for fact in facts])


def _by_claim(query: str, project: Project, claims: list[int]) -> dict[int, Any]:
    return {
        claim: value
        for some in _chunks(claims)
        for claim, value in rows(query.format(placeholders(some)), [project.pk, *some])
    }


def _chunks(items: list[Any]) -> Iterator[list[Any]]:
    return (items[first : first + _AT_A_TIME] for first in range(0, len(items), _AT_A_TIME))
