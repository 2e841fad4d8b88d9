"""Evidence comes and goes. These run inside `writing`."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from annotator.actions.graph.filing import Edge, drop_unsupported, fact_ids
from annotator.actions.graph.linking import links_to
from annotator.models import Document, Evidence, Passage, Project, Verdict
from annotator.models.review import span_columns
from extraction import types
from extraction.types import Triple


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
    Evidence.objects.bulk_create(
        Evidence(
            fact_id=fact,
            document_id=passage.document_id,
            line=passage.line,
            passage_id=passage.pk,
            verdict=verdict,
            **edge.columns,
            **span_columns(triple),
        )
        for (passage, triple, verdict), edge, fact in zip(
            supports, edges, fact_ids(project, edges), strict=True
        )
    )


def add_rows(project: Project, table: Document, lines: Sequence[tuple[int, types.Fact]]) -> int:
    """Returns how many were stored. A table gives each statement once, at its first line."""
    edges = linked(project, [fact for _, fact in lines])
    ends = {link.entity for edge in edges for link in (edge.head, edge.tail)}
    stored = Evidence.objects.filter(head__in=ends).values_list(
        "document", "head", "relation", "tail"
    )
    seen = {row[1:] for row in stored.filter(tail__in=ends) if row[0] == table.pk}
    new = []
    for (line, _), edge in zip(lines, edges, strict=True):
        statement = edge.head.entity, edge.relation, edge.tail.entity
        symmetric = project.catalogue.relations.by_id[edge.relation].symmetric
        if statement not in seen and not (symmetric and statement[::-1] in seen):
            seen.add(statement)
            new.append((line, edge))
    Evidence.objects.bulk_create(
        Evidence(fact_id=fact, document=table, line=line, **edge.columns)
        for (line, edge), fact in zip(new, fact_ids(project, [e for _, e in new]), strict=True)
    )
    return len(new)


def remove_evidence(project: Project, evidence: QuerySet[Evidence]) -> int:
    facts = list(evidence.values_list("fact", flat=True))
    if facts:
        evidence.delete()
        drop_unsupported(project, facts)
    return len(facts)
