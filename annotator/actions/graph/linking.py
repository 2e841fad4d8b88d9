"""From names to entities. These run inside `writing`."""

import hashlib
from collections.abc import Sequence

from annotator.models import Entity, Project
from annotator.models.bulk import insert
from annotator.models.graph import PREFIX_LENGTH
from annotator.queries.claims import Link, Name, name_of, stored_links
from extraction import types


def links_to(project: Project, entities: Sequence[types.Entity]) -> list[Link]:
    """A new entity takes the first spelling that it is seen in."""
    catalogue = project.catalogue
    names = [name_of(entity, catalogue) for entity in entities]
    links = stored_links(project, names)
    new: dict[Name, types.Entity] = {}
    for entity, name in zip(entities, names, strict=True):
        if name not in links:
            new.setdefault(name, entity)
    uids = [_uid(project, catalogue.types.by_id[type_id].stem, key) for key, type_id in new]
    made = (
        {
            "project_id": project.pk,
            "uid": uid,
            "type_id": type_id,
            "name": entity.name.strip(),
            "spelling": entity.name.strip(),
            "key": key,
            "prefix": key[:PREFIX_LENGTH],
            "degree": 0,
            "listed": False,
        }
        for ((key, type_id), entity), uid in zip(new.items(), uids, strict=True)
    )
    for name, pk, uid in zip(new, insert(Entity, made), uids, strict=True):
        links[name] = Link(pk, pk, uid, name)
    return [links[name] for name in names]


def _uid(project: Project, stem: str, key: str) -> str:
    """The same in a project that is built again. The letter keeps it from reading as a number."""
    return "e" + hashlib.sha256(f"{project.slug}\0{stem}\0{key}".encode()).hexdigest()[:20]
