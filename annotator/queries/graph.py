from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from django.db.models import Exists, F, OuterRef, Prefetch, Q, QuerySet

from annotator.models import Entity, Evidence, Fact, Project
from extraction import types as plain
from extraction.formats.graph import Edge, Node
from extraction.text.names import fold
from extraction.text.sentences import quote

_TEXT_FIRST = F("passage").asc(nulls_last=True)


def _in_graph(project: Project) -> QuerySet[Entity]:
    return project.entities.filter(
        Exists(Fact.objects.filter(head=OuterRef("pk")))
        | Exists(Fact.objects.filter(tail=OuterRef("pk")))
    )


def facts(project: Project, search: str) -> QuerySet[Fact]:
    """Newest first, with their evidence."""
    found = project.facts.select_related("head", "tail").order_by("-id")
    if key := fold(search):
        found = found.filter(Q(head__key__contains=key) | Q(tail__key__contains=key))
    first = Evidence.objects.select_related("passage__document", "document").order_by(
        _TEXT_FIRST, "id"
    )[:1]
    return found.prefetch_related(Prefetch("evidence", first, to_attr="first_evidence"))


def spelled(project: Project, facts: QuerySet[Fact]) -> Iterator[plain.Fact]:
    types, relations = project.catalogue.types.by_id, project.catalogue.relations.by_id
    columns = "head__name", "head__type", "relation", "tail__name", "tail__type"
    for head, h, relation, tail, t in facts.order_by("id").values_list(*columns).iterator():
        ends = plain.Entity(head, types[h].name), plain.Entity(tail, types[t].name)
        yield plain.Fact(ends[0], relations[relation].name, ends[1])


def nodes(project: Project) -> Iterator[Node]:
    types = project.catalogue.types.by_id
    rows = _in_graph(project).order_by("type", "id").values_list("uid", "name", "type")
    return (Node(uid, name, types[type_id].name) for uid, name, type_id in rows.iterator())


def edges(project: Project) -> Iterator[Edge]:
    types, relations = project.catalogue.types.by_id, project.catalogue.relations.by_id
    rows = (
        Evidence.objects.filter(fact__project=project)
        .order_by("fact__relation", "fact", _TEXT_FIRST, "id")
        .values_list(
            *("fact", "passage", "fact__relation"),
            *("fact__head__uid", "fact__head__name", "fact__head__type"),
            *("fact__tail__uid", "fact__tail__name", "fact__tail__type"),
            *("passage__document__name", "passage__line", "passage__text"),
            *("head_start", "head_end", "tail_start", "tail_end"),
            *("document__name", "line"),
        )
    )
    for _, evidence in groupby(rows.iterator(), key=itemgetter(0)):
        first, *more = evidence
        sources = {(row[1], row[-2]) for row in (first, *more)}  # passages and tables
        head, tail = (Node(uid, name, types[t].name) for uid, name, t in (first[3:6], first[6:9]))
        file, line, text, *offsets, table, table_line = first[9:]
        if text is None:
            file, line, quoted = table or "", table_line, ""
        else:
            quoted = text[slice(*quote(text, min(offsets), max(offsets)))]
        yield Edge(head, relations[first[2]].name, tail, len(sources), file, line, quoted)
