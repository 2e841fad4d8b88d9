"""The graph follows its evidence. These run inside `writing`."""

import hashlib
from collections.abc import Collection, Sequence
from typing import NamedTuple

from annotator.models import Entity, Evidence, Fact, Passage, Project, Verdict
from annotator.models.graph import PREFIX_LENGTH
from annotator.models.review import span_columns
from annotator.models.sql import placeholders, rows
from extraction import types
from extraction.text.names import fold
from extraction.types import Triple

_ENTITIES = """
    SELECT id, uid, entity.key, type_id FROM annotator_entity entity
    WHERE project_id = %s AND entity.key IN ({keys})
"""
_FACTS = """
    SELECT id, head_id, relation_id, tail_id FROM annotator_fact
    WHERE head_id IN ({heads}) AND tail_id IN ({tails})
"""


class Support(NamedTuple):
    passage: Passage
    triple: Triple
    verdict: Verdict | None = None


def add_evidence(project: Project, supports: Sequence[Support]) -> None:
    if not supports:
        return
    facts = [triple.fact_in(passage.text) for passage, triple, _ in supports]
    Evidence.objects.bulk_create(
        Evidence(fact_id=fact_id, passage=passage, verdict=verdict, **span_columns(triple))
        for (passage, triple, verdict), fact_id in zip(
            supports, fact_ids(project, facts), strict=True
        )
    )


def fact_ids(project: Project, facts: Sequence[types.Fact]) -> list[int]:
    """Missing ones are made, and the caller gives them evidence."""
    entities = _entities(project, [end for fact in facts for end in (fact.head, fact.tail)])
    edges = []
    for fact, head, tail in zip(facts, entities[::2], entities[1::2], strict=True):
        relation = project.catalogue.relations.by_name[fact.relation]
        if relation.symmetric and tail.uid < head.uid:
            head, tail = tail, head
        edges.append((head.pk, relation.pk, tail.pk))
    return _edge_ids(project, edges)


def remove_evidence(ids: Collection[int]) -> None:
    """A fact leaves with its last evidence."""
    if ids:
        evidence = Evidence.objects.filter(pk__in=ids)
        facts = list(evidence.values_list("fact", flat=True))
        evidence.delete()
        Fact.objects.filter(pk__in=facts, evidence=None).delete()


def _entities(project: Project, names: list[types.Entity]) -> list[Entity]:
    """The entity of each (name, type). A new one takes the first spelling that it is seen in."""
    by_name = project.catalogue.types.by_name
    identities = [(fold(name), by_name[type_name].pk) for name, type_name in names]
    keys = {key for key, _ in identities}
    stored = rows(_ENTITIES.format(keys=placeholders(keys)), [project.pk, *keys])
    known = {(key, type_id): Entity(pk=pk, uid=uid) for pk, uid, key, type_id in stored}
    new = []
    for (name, type_name), (key, type_id) in zip(names, identities, strict=True):
        if (key, type_id) not in known:
            uid = hashlib.sha256(f"{project.slug}\0{type_name}\0{key}".encode()).hexdigest()[:20]
            known[key, type_id] = Entity(
                project=project,
                uid=f"e{uid}",  # the letter keeps a spreadsheet from reading it as a number
                type_id=type_id,
                name=name.strip(),
                key=key,
                prefix=key[:PREFIX_LENGTH],
            )
            new.append(known[key, type_id])
    Entity.objects.bulk_create(new)
    return [known[identity] for identity in identities]


def _edge_ids(project: Project, edges: list[tuple[int, int, int]]) -> list[int]:
    heads, tails = {edge[0] for edge in edges}, {edge[2] for edge in edges}
    query = _FACTS.format(heads=placeholders(heads), tails=placeholders(tails))
    known = {row[1:]: row[0] for row in rows(query, [*heads, *tails])}
    missing = [edge for edge in dict.fromkeys(edges) if edge not in known]
    created = Fact.objects.bulk_create(
        Fact(project=project, head_id=head, relation_id=relation, tail_id=tail)
        for head, relation, tail in missing
    )
    known.update(zip(missing, (fact.pk for fact in created), strict=True))
    return [known[edge] for edge in edges]
