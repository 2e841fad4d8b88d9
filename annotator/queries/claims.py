"""A claim is a number for a fact, the same however it is spelled and whichever alias it uses."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from annotator.models import Project
from annotator.models.bulk import chunks
from annotator.models.corpus import digest_of
from annotator.models.graph import key_of
from annotator.models.sql import placeholders, rows
from extraction import types
from ontology.catalogue import Catalogue
from ontology.models import RelationType

_ENTITIES = """
    SELECT entity.key, entity.type_id, entity.id, root.id, root.uid, root.key
    FROM annotator_entity entity
    JOIN annotator_entity root ON root.id = COALESCE(entity.root_id, entity.id)
"""
_BY_KEY = _ENTITIES + "WHERE entity.project_id = %s AND entity.key IN ({})"
_BY_ID = _ENTITIES + "WHERE entity.id IN ({})"

Name = tuple[str, int]  # folded, and the id of its type
Statement = tuple[Name, int, Name]  # with the id of the relation


class Link(NamedTuple):
    """An entity, and the root that stands for it."""

    entity: int
    root: int
    root_uid: str
    root_name: Name


def name_of(entity: types.Entity, catalogue: Catalogue) -> Name:
    return key_of(entity.name), catalogue.types.by_name[entity.type].pk


def statement_of(fact: types.Fact, catalogue: Catalogue) -> Statement:
    relation = catalogue.relations.by_name[fact.relation]
    return name_of(fact.head, catalogue), relation.pk, name_of(fact.tail, catalogue)


def stored_links(project: Project, names: Collection[Name]) -> dict[Name, Link]:
    links = {}
    for some in chunks({key for key, _ in names}):
        found = rows(_BY_KEY.format(placeholders(some)), [project.pk, *some])
        for key, type_id, pk, root, root_uid, root_key in found:
            links[key, type_id] = Link(pk, root, root_uid, (root_key, type_id))
    return links


def links_by_id(entities: Collection[int]) -> dict[int, Link]:
    return {
        pk: Link(pk, root, root_uid, (root_key, type_id))
        for some in chunks(entities)
        for _, type_id, pk, root, root_uid, root_key in rows(
            _BY_ID.format(placeholders(some)), some
        )
    }


def claim_between(head: Name, relation: RelationType, tail: Name) -> int:
    """The names are those of roots."""
    if relation.symmetric and tail < head:
        head, tail = tail, head
    # The arrow keeps a fact from being reused, perhaps backwards, when its relation changes kind.
    arrow = f"{relation.pk}{'=' if relation.symmetric else '>'}"
    return digest_of(f"{head[0]}\0{head[1]}\0{arrow}\0{tail[0]}\0{tail[1]}")


def claims_of(project: Project, statements: Sequence[Statement]) -> list[int]:
    """A name that is no entity yet is its own root."""
    links = stored_links(project, [name for head, _, tail in statements for name in (head, tail)])
    roots = {name: link.root_name for name, link in links.items()}
    relations = project.catalogue.relations.by_id
    return [
        claim_between(roots.get(head, head), relations[relation], roots.get(tail, tail))
        for head, relation, tail in statements
    ]
