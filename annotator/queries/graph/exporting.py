"""The graph for the export formats, read as it is written out."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import Count, F, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Substr

from annotator.models import Evidence, Project
from annotator.models.corpus import digest_of
from annotator.models.graph import key_of
from annotator.queries.graph.choice import Choice
from annotator.queries.graph.overview import chosen_entities
from extraction.formats.graph import Edge, Graph, Node, Term
from extraction.types import Schema
from ontology import models as terms
from ontology.catalogue import Catalogue

_QUOTE = Substr("passage__text", F("quote_start") + 1, F("quote_end") - F("quote_start"))


def exported(project: Project, choice: Choice, prune: bool = False) -> Graph:
    catalogue = project.catalogue
    return Graph(
        project=project.slug,
        types=[_term(term) for term in catalogue.types],
        relations=[_term(term) for term in catalogue.relations if not term.negative],
        schema=_schema(catalogue),
        nodes=partial(_nodes, project, choice),
        edges=partial(_edges, project, choice),
        edition=_edition(project) if prune else "",
        language=project.text_language,
    )


def _schema(catalogue: Catalogue) -> Schema:
    """With the retired types, whose facts are still in the graph."""
    types, pairs = catalogue.types.by_id, catalogue.all_pair_ids
    allowed = {
        term.name: frozenset((types[h].name, types[t].name) for h, r, t in pairs if r == term.pk)
        for term in catalogue.relations
    }
    return Schema(tuple(catalogue.types.by_name), allowed, catalogue.schema.symmetric)


def _term(term: terms.Term) -> Term:
    labels = {"zh": term.label_zh, "en": term.label_en}
    return Term(term.name, labels, {"zh": term.definition_zh, "en": term.definition_en})


def _nodes(project: Project, choice: Choice) -> Iterator[Node]:
    types, entities = project.catalogue.types.by_id, chosen_entities(project, choice)
    rows = entities.order_by("type", "pk", "aliases__pk").values_list(
        "uid", "name", "type", "spelling", "aliases__spelling"
    )
    for _, group in groupby(rows.iterator(), key=itemgetter(0)):
        (uid, name, type_id, spelling, alias), *more = group
        aliases: tuple[str, ...] = ()
        if alias is not None:
            spellings = spelling, alias, *(row[-1] for row in more)
            aliases = tuple(other for other in spellings if key_of(other) != key_of(name))
        yield Node(uid, name, types[type_id].name, aliases)


def _edges(project: Project, choice: Choice) -> Iterator[Edge]:
    """By relation, then in the order of their evidence, which undoing a merge puts back."""
    catalogue = project.catalogue
    types = {term.pk: term.name for term in catalogue.types}
    for relation in catalogue.relations:
        if relation.negative or (choice.relations and relation.pk not in choice.relations):
            continue
        name = relation.name
        rows = _first_evidence(project, choice, relation.pk).values_list(
            *("fact__head__name", "fact__head__type", "fact__tail__name", "fact__tail__type"),
            *("count", "document__name", "passage__page", "line", _QUOTE),
            *("fact__head__uid", "fact__tail__uid"),
        )
        for head, h, tail, t, count, file, page, line, quote, head_id, tail_id in rows.iterator():
            yield Edge(
                head, types[h], name, tail, types[t], count,
                file or "", page or None, line or None, quote or "", head_id, tail_id,
            )  # fmt: skip


def _first_evidence(project: Project, choice: Choice, relation: int) -> QuerySet[Any]:
    if choice.tags:
        first = Subquery(choice.evidence(project, OuterRef("fact")).values("pk")[:1])
        tagged = choice.tagged(project).filter(relation=relation)
        rows = tagged.filter(pk=first).annotate(count=choice.count(project, "fact")).order_by("pk")
    else:
        filed = Evidence.objects.filter(fact__project=project, fact__relation=relation)
        rows = filed.filter(pk=F("fact__first_evidence")).annotate(count=F("fact__sources"))
        rows = rows.order_by("fact__first_evidence")
    return rows.filter(count__gte=choice.least_evidence)


def _edition(project: Project) -> str:
    """The same for the same facts and ontology."""
    facts = project.facts.aggregate(count=Count("pk"), sum=Sum(F("claim") % (2**31 - 1)))
    return f"{digest_of(f'{project.ontology.revision}{facts}'):x}"
