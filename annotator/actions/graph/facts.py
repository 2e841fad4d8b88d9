"""Facts come and go with their evidence, and keep count of it. These run inside `writing`."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from annotator.models import Fact, Project, Proposal
from annotator.models.bulk import chunks, execute_each, insert
from annotator.models.sql import execute, placeholders, rows
from annotator.queries.claims import Link, claim_between

_FACTS = "SELECT claim, id FROM annotator_fact WHERE project_id = %s AND claim IN ({})"
_RULINGS = """
    SELECT claim, holds FROM annotator_ruling WHERE project_id = %s AND claim IN ({}) ORDER BY id
"""
_TALLY = """
    UPDATE annotator_fact SET (sources, first_evidence) = (
        SELECT count(DISTINCT COALESCE(passage_id, -document_id, 0)),
               COALESCE(min(CASE WHEN passage_id IS NOT NULL THEN id END), min(id), 0)
        FROM annotator_evidence WHERE fact_id = annotator_fact.id
    ) WHERE id IN ({})
"""
_MORE_SOURCES = """
    UPDATE annotator_fact SET sources = sources + %s, first_evidence = COALESCE(
        (SELECT id FROM annotator_evidence WHERE id = first_evidence AND passage_id IS NOT NULL),
        (SELECT min(id) FROM annotator_evidence WHERE fact_id = %s AND passage_id = %s)
    ) WHERE id = %s
"""
_DROP = (
    "DELETE FROM annotator_fact WHERE sources = 0 AND id IN ({}) RETURNING claim, head_id, tail_id"
)
_DEGREES = """
    UPDATE annotator_entity SET degree = degree + change.column2
    FROM (VALUES {}) AS change WHERE id = change.column1
"""
_SAME_CLAIM = "project_id = annotator_proposal.project_id AND claim = annotator_proposal.claim"
_STANDINGS = f"""
    UPDATE annotator_proposal SET standing = CASE
        WHEN EXISTS (SELECT 1 FROM annotator_fact WHERE {_SAME_CLAIM})
            THEN {Proposal.Standing.KNOWN}
        WHEN (SELECT NOT holds FROM annotator_ruling WHERE {_SAME_CLAIM} ORDER BY id DESC LIMIT 1)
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
        return {
            "head_id": self.head.entity,
            "relation_id": self.relation,
            "tail_id": self.tail.entity,
        }

    def claim(self, project: Project) -> int:
        relation = project.catalogue.relations.by_id[self.relation]
        return claim_between(self.head.root_name, relation, self.tail.root_name)


def fact_ids(project: Project, edges: Sequence[Edge]) -> list[int | None]:
    """Missing facts are made. The caller files evidence under them, and then calls `recount`."""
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
            new[claim] = {
                "project_id": project.pk,
                "claim": claim,
                "head_id": head.root,
                "relation_id": relations[relation].pk,  # it may have been merged into another
                "tail_id": tail.root,
                "sources": 0,
                "first_evidence": 0,
            }
    known.update(zip(new, insert(Fact, new.values()), strict=True))
    _follow(project, [(f["claim"], f["head_id"], f["tail_id"]) for f in new.values()], +1)
    return [known[claim] for claim in claims]


def recount(project: Project, facts: Iterable[int | None], *, may_leave: bool = True) -> None:
    """After their evidence has changed. A fact leaves with the last of it."""
    for some in chunks(set(facts) - {None}):
        execute(_TALLY.format(placeholders(some)), some)
        if may_leave:
            _follow(project, rows(_DROP.format(placeholders(some)), some), -1)


def count_passages(added: Iterable[tuple[int | None, int]]) -> None:
    """As `recount`, after each (fact, passage) has got its first evidence, in this order."""
    passages: defaultdict[int, dict[int, None]] = defaultdict(dict)
    for fact, passage in added:
        if fact:
            passages[fact][passage] = None
    more = [(len(own), fact, next(iter(own)), fact) for fact, own in passages.items()]
    execute_each(_MORE_SOURCES, more)


def update_standings(project: Project, claims: Collection[int]) -> None:
    for some in chunks(set(claims)):
        execute(_STANDINGS.format(placeholders(some)), [project.pk, *some])


def _follow(project: Project, facts: Sequence[tuple[int, int, int]], sign: int) -> None:
    """After these (claim, head, tail) have come or gone."""
    ends = Counter(end for _, head, tail in facts for end in {head, tail})
    for some in chunks(sorted(ends)):
        changes = [value for end in some for value in (end, sign * ends[end])]
        execute(_DEGREES.format(", ".join(["(%s, %s)"] * len(some))), changes)
    update_standings(project, [claim for claim, _, _ in facts])


def _by_claim(query: str, project: Project, claims: list[int]) -> dict[int, Any]:
    return {
        claim: value
        for some in chunks(claims)
        for claim, value in rows(query.format(placeholders(some)), [project.pk, *some])
    }
