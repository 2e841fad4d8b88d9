from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from annotator.models import Edit, Entity, Evidence, Project, Ruling
from annotator.models.graph import key_of

KNOWN = Q(degree__gt=0) | Q(root__isnull=False) | Q(listed=True)  # the rest have lost their facts


def access_entity(project: Project, entity_id: int) -> Entity:
    """An alias gives the entity that it stands for."""
    entity = access_name(project, entity_id)
    return entity.root or entity


def access_name(project: Project, entity_id: int) -> Entity:
    return get_object_or_404(project.entities.select_related("root"), pk=entity_id)


def access_edit(project: Project, edit_id: int) -> Edit:
    return get_object_or_404(project.edits, pk=edit_id)


def root_of(entity_id: int) -> Entity:
    """As it is now."""
    entity = Entity.objects.select_related("root").get(pk=entity_id)
    return entity.root or entity


def group_of(root: int) -> QuerySet[Entity]:
    return Entity.objects.filter(Q(pk=root) | Q(root=root))


def in_graph(project: Project) -> QuerySet[Entity]:
    return project.entities.filter(degree__gt=0)


def aliases_of(entity: Entity) -> list[Entity]:
    """Its other names, by their `spelling`. After a renaming, its own row is among them."""
    return list(group_of(entity.pk).exclude(key=key_of(entity.name)).order_by("pk"))


def edits_of(project: Project, entity: Entity | None = None) -> QuerySet[Edit]:
    edits = project.edits.select_related("user").order_by("-pk")
    if entity is None:
        return edits
    group = group_of(entity.pk).values("pk")
    return edits.filter(Q(entity__in=group) | Q(other__in=group))


def is_in_use(entity: Entity) -> bool:
    """Whether the name is more than a row: something is said of it, or it is part of a merge."""
    named = Q(head=entity) | Q(tail=entity)
    return (
        entity.root_id is not None
        or entity.aliases.exists()
        or Evidence.objects.filter(named).exists()
        or Ruling.objects.filter(named).exists()
    )
