"""Every table and stored file, found through Django, so that no list of them is kept."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db.models import CASCADE, FileField, ForeignKey, Model, QuerySet

from annotator.models import Project
from ontology.models import Ontology


def all_tables() -> list[type[Model]]:
    models = apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def columns_of(model: type[Model]) -> list[Any]:
    return [field for field in model._meta.local_concrete_fields if not field.generated]


def file_names(rows: QuerySet[Any]) -> Iterator[str]:
    for field in columns_of(rows.model):
        if isinstance(field, FileField):
            yield from filter(None, rows.values_list(field.name, flat=True))


def rows_of(project: Project) -> list[QuerySet[Any]]:
    """All that belongs to it. Each set of rows comes before the one through which it is found."""
    owners: list[QuerySet[Any]] = [
        Project.objects.filter(pk=project.pk),
        Ontology.objects.filter(pk=project.ontology_id),
    ]
    remaining = [model for model in all_tables() if model not in (Project, Ontology)]
    for rows in owners:
        for model in list(remaining):
            if key := next((key for key in _keys_to(rows.model, model) if not key.null), None):
                owners.append(model._base_manager.filter(**{f"{key.name}__in": rows}))
                remaining.remove(model)
    optional = [
        model._base_manager.filter(**{f"{key.name}__in": rows})
        for model in remaining
        for rows in owners
        for key in _keys_to(rows.model, model)
        if key.remote_field.on_delete is CASCADE
    ]
    return [*optional, *reversed(owners)]


def _keys_to(target: type[Model], model: type[Model]) -> list["ForeignKey[Any, Any]"]:
    keys = (field for field in columns_of(model) if isinstance(field, ForeignKey))
    return [key for key in keys if key.related_model is target]
