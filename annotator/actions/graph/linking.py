"""From names to entities. These run inside `writing`."""

import hashlib
from collections.abc import Sequence

from annotator.models import Entity, Project
from annotator.models.graph import PREFIX_LENGTH
from annotator.queries.claims import Link, name_of, stored_links
from extraction import types


def links_to(project: Project, entities: Sequence[types.Entity]) -> list[Link]:
    """A new entity takes the first spelling that it is seen in."""
    names = [name_of(entity, project.catalogue) for entity in entities]
    links = stored_links(project, names)
    new = {}
    for (spelling, _), name in zip(entities, names, strict=True):
        if name not in links and name not in new:
            key, type_id = name
            stem = project.catalogue.types.by_id[type_id].stem
            uid = hashlib.sha256(f"{project.slug}\0{stem}\0{key}".encode()).hexdigest()[:20]
            new[name] = Entity(
                project=project,
                uid=f"e{uid}",  # the letter keeps a spreadsheet from reading it as a number
                type_id=type_id,
                name=spelling.strip(),
                spelling=spelling.strip(),
                key=key,
                prefix=key[:PREFIX_LENGTH],
            )
    Entity.objects.bulk_create(new.values())
    links |= {name: Link(row.pk, row.pk, row.uid, name) for name, row in new.items()}
    return [links[name] for name in names]
