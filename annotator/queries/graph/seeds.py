"""What the graph gives distant labelling, besides the labelled passages."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.models import Evidence, Project
from annotator.queries.corpus import EVALUATION
from annotator.queries.graph.facts import retractions
from extraction.distant.curation import Curation
from extraction.types import Entity, Fact


def given_facts(project: Project) -> list[Fact]:
    """From tables and assertions.

    Not one that a reserved passage had stated before: the table may be this graph's export.
    """
    earlier = Evidence.objects.filter(fact=OuterRef("fact"), pk__lt=OuterRef("pk"))
    independent = Evidence.objects.filter(
        ~Exists(earlier.filter(passage__split__in=EVALUATION)), fact__project=project, passage=None
    )
    facts = dict.fromkeys(_as_named(project, independent))
    allows = project.catalogue.schema.allows  # and so not of a retired type
    return [fact for fact in facts if allows(fact.head.type, fact.relation, fact.tail.type)]


def curation(project: Project) -> Curation:
    """A merge alone makes no name sought, since it may be known only from a reserved passage."""
    types = project.catalogue.types.by_id
    rows = project.entities.filter(Q(listed=True) | Q(root__isnull=False)).order_by("pk")
    names, aliases = [], []
    for name, type_id, listed, root in rows.values_list(
        "spelling", "type", "listed", "root__spelling"
    ):
        entity = Entity(name, types[type_id].name)
        if listed and entity.type in project.catalogue.schema.entity_types:
            names.append(entity)
        if root is not None:
            aliases.append((entity, entity._replace(name=root)))
    return Curation(tuple(names), tuple(aliases), tuple(_as_named(project, retractions(project))))


def _as_named(project: Project, linked: QuerySet[Any]) -> Iterator[Fact]:
    types, relations = project.catalogue.types.by_id, project.catalogue.relations.by_id
    columns = "head__spelling", "head__type", "relation", "tail__spelling", "tail__type"
    for head, h, relation, tail, t in linked.order_by("id").values_list(*columns).iterator():
        yield Fact(
            Entity(head, types[h].name), relations[relation].name, Entity(tail, types[t].name)
        )
