"""Evidence comes and goes. These run inside `writing`."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from django.db.models import QuerySet

from annotator.actions.graph.facts import Edge, count_passages, fact_ids, recount
from annotator.actions.graph.linking import links_to
from annotator.models import Document, Edit, Evidence, Passage, Project, Verdict
from annotator.models.bulk import chunks, insert
from annotator.models.review import span_columns
from annotator.models.sql import rows
from extraction import types
from extraction.text.sentences import quote
from extraction.types import Triple

_NO_SPANS = {f"{span}_{edge}": 0 for span in ("head", "tail", "quote") for edge in ("start", "end")}
# CROSS JOIN makes SQLite start from the pairs.
_BETWEEN = """
    WITH pair (head, tail) AS (VALUES {})
    SELECT document_id, head_id, relation_id, tail_id FROM pair CROSS JOIN annotator_evidence
    WHERE head_id = pair.head AND tail_id = pair.tail
"""


class Located(Protocol):
    """A passage, as far as its evidence needs it."""

    @property
    def pk(self) -> int: ...
    @property
    def text(self) -> str: ...
    @property
    def document_id(self) -> int: ...
    @property
    def line(self) -> int: ...


class Support(NamedTuple):
    passage: Passage
    triple: Triple
    verdict: Verdict | None = None


def linked(project: Project, facts: Sequence[types.Fact]) -> list[Edge]:
    links = links_to(project, [end for fact in facts for end in (fact.head, fact.tail)])
    relations = project.catalogue.relations.by_name
    return [
        Edge(head, relations[fact.relation].pk, tail)
        for fact, head, tail in zip(facts, links[::2], links[1::2], strict=True)
    ]


def add_evidence(project: Project, supports: Sequence[Support]) -> None:
    edges = linked(project, [triple.fact_in(passage.text) for passage, triple, _ in supports])
    _store(project, edges, [_source(*support) for support in supports])


def add_first_evidence(project: Project, found: Sequence[tuple[Located, Triple]]) -> None:
    """Of passages that have none yet. However much its facts have already, it takes no longer."""
    edges = linked(project, [triple.fact_in(passage.text) for passage, triple in found])
    facts = _file(project, edges, [_source(passage, triple, None) for passage, triple in found])
    count_passages(zip(facts, (passage.pk for passage, _ in found), strict=True))


def add_rows(project: Project, table: Document, lines: Sequence[tuple[int, types.Fact]]) -> int:
    """Returns how many were stored. A table gives each statement once, at its first line."""
    relations = project.catalogue.relations.by_id

    def readings(edge: Edge) -> set[tuple[int, int, int]]:
        statement = edge.head.entity, edge.relation, edge.tail.entity
        return {statement, statement[::-1]} if relations[edge.relation].symmetric else {statement}

    edges = linked(project, [fact for _, fact in lines])
    seen = _before_splits(project, table)
    for some in chunks({(head, tail) for edge in edges for head, _, tail in readings(edge)}):
        query = _BETWEEN.format(", ".join(["(%s, %s)"] * len(some)))
        stored = rows(query, [end for pair in some for end in pair])
        seen |= {row[1:] for row in stored if row[0] == table.pk}
    new, sources = [], []
    for (line, _), edge in zip(lines, edges, strict=True):
        if seen.isdisjoint(readings(edge)):
            seen |= readings(edge)
            new.append(edge)
            sources.append({"document_id": table.pk, "line": line, **_NO_SPANS})
    _store(project, new, sources)
    return len(new)


def remove_evidence(project: Project, evidence: QuerySet[Evidence]) -> int:
    facts = list(evidence.values_list("fact", flat=True))
    if facts:
        evidence.delete()
        recount(project, facts)
    return len(facts)


def _before_splits(project: Project, table: Document) -> set[tuple[int, ...]]:
    """What the table's rows said, where a split has since moved them to another entity."""
    splits = project.edits.filter(kind=Edit.Kind.SPLIT, undone=False).order_by("-pk")
    links = (link for moved in splits.values_list("links", flat=True) for link in moved)
    named = {(pk, end): entity for pk, end, entity in links}
    columns = "pk", "document", "head", "relation", "tail"
    return {
        (named.get((pk, "head"), head), relation, named.get((pk, "tail"), tail))
        for some in chunks({pk for pk, _ in named})
        for pk, document, head, relation, tail in Evidence.objects.filter(pk__in=some).values_list(
            *columns
        )
        if document == table.pk
    }


def _source(passage: Located, triple: Triple, verdict: Verdict | None) -> dict[str, Any]:
    start, end = quote(passage.text, *triple.extent)
    return {
        "document_id": passage.document_id,
        "line": passage.line,
        "passage_id": passage.pk,
        "verdict_id": verdict.pk if verdict else None,
        "quote_start": start,
        "quote_end": end,
        **span_columns(triple),
    }


def _store(project: Project, edges: Sequence[Edge], sources: Sequence[dict[str, Any]]) -> None:
    recount(project, _file(project, edges, sources), may_leave=False)


def _file(
    project: Project, edges: Sequence[Edge], sources: Sequence[dict[str, Any]]
) -> list[int | None]:
    facts = fact_ids(project, edges)
    filed = zip(facts, edges, sources, strict=True)
    insert(Evidence, ({"fact_id": fact, **edge.columns, **source} for fact, edge, source in filed))
    return facts
