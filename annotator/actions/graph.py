"""The graph follows its evidence. These run inside `writing`."""

import hashlib
from collections.abc import Collection, Sequence
from typing import NamedTuple

from annotator.models import Entity, Evidence, Fact, Passage, Project, Verdict
from annotator.models.graph import PREFIX_LENGTH
from annotator.models.sql import placeholders, rows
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
    catalogue = project.catalogue
    names = [
        (mention.name_in(passage.text), mention.type)
        for passage, triple, _ in supports
        for mention in (triple.head, triple.tail)
    ]
    entities = _entities(project, names)
    edges = []
    for support, head, tail in zip(supports, entities[::2], entities[1::2], strict=True):
        relation = catalogue.relations.by_name[support.triple.relation]
        if relation.symmetric and tail.uid < head.uid:
            head, tail = tail, head
        edges.append((head.pk, relation.pk, tail.pk))
    Evidence.objects.bulk_create(
        Evidence(fact_id=fact_id, passage=passage, verdict=verdict, **Evidence.span_columns(triple))
        for (passage, triple, verdict), fact_id in zip(
            supports, _fact_ids(project, edges), strict=True
        )
    )


def remove_evidence(ids: Collection[int]) -> None:
    """A fact leaves with its last evidence."""
    if ids:
        evidence = Evidence.objects.filter(pk__in=ids)
        facts = list(evidence.values_list("fact", flat=True))
        evidence.delete()
        Fact.objects.filter(pk__in=facts, evidence=None).delete()


def _entities(project: Project, names: list[tuple[str, str]]) -> list[Entity]:
    """The entity of each (name, type). A new one takes the first spelling that it is seen in."""
    types = project.catalogue.types.by_name
    identities = [(fold(name), types[type_name].pk) for name, type_name in names]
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


def _fact_ids(project: Project, edges: list[tuple[int, int, int]]) -> list[int]:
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
