"""Every table and stored file, found through Django, so that no list of them is kept."""

from collections.abc import Iterator
from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.db.models import FileField, Model, QuerySet

from annotator.models import Project, Tally
from ontology.models import Ontology


def all_tables() -> list[type[Model]]:
    """Without the tallies, which follow from the rest."""
    models = apps.get_models(include_auto_created=True)
    return [m for m in models if m._meta.managed and not m._meta.proxy and m is not Tally]


def columns_of(model: type[Model]) -> list[Any]:
    return [field for field in model._meta.local_concrete_fields if not field.generated]


def file_names(rows: QuerySet[Any]) -> Iterator[str]:
    for field in columns_of(rows.model):
        if isinstance(field, FileField):
            yield from filter(None, rows.values_list(field.name, flat=True))


def keys_of(model: type[Model]) -> list[Any]:
    return [field for field in columns_of(model) if field.is_relation]


def all_rows_of(project: Project) -> list[QuerySet[Any]]:
    """All that belongs to it. Each set of rows comes before those that it refers to."""
    owned: list[QuerySet[Any]] = [
        Project._base_manager.filter(pk=project.pk),
        Ontology.objects.filter(pk=project.ontology_id),
    ]
    remaining = [model for model in all_tables() if model not in (Project, Ontology)]
    for rows in owned:
        for model in list(remaining):
            keys = (key for key in keys_of(model) if key.related_model is rows.model)
            if key := next((key for key in keys if not key.null), None):
                owned.append(model._base_manager.filter(**{f"{key.name}__in": rows}))
                remaining.remove(model)
    targets = {m: {key.related_model for key in keys_of(m)} - {m} for m in all_tables()}
    order = list(TopologicalSorter(targets).static_order())
    return sorted(owned, key=lambda rows: order.index(rows.model), reverse=True)
