"""Creating an ontology, and adding to one."""

import string
import uuid
from collections.abc import Sequence
from itertools import product
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from ontology.models import AllowedPair, EntityType, Ontology, RelationType, Term
from ontology.spec import OntologyError, OntologySpec, TermSpec

MAX_TYPES = 200
ENTITY_KEYS = string.ascii_lowercase
RELATION_KEYS = "123456789"

_COLOURS = (
    *("#2563eb", "#dc2626", "#16a34a", "#d97706", "#9333ea", "#0891b2"),
    *("#db2777", "#65a30d", "#78716c", "#6366f1", "#ea580c", "#0d9488"),
)


@transaction.atomic
def create(spec: OntologySpec, language: str) -> Ontology:
    own, other = (spec.zh, spec.en) if language == "zh" else (spec.en, spec.zh)
    ontology = Ontology.objects.create(guidelines=(own.guidelines or other.guidelines).strip())
    extend(ontology, spec)
    return ontology


@transaction.atomic
def extend(ontology: Ontology, spec: OntologySpec) -> None:
    """Add the types and pairs that are not there yet. What is there stays as it is."""
    types = {term.name: term for term in ontology.entity_types.all()}
    for wanted in spec.entity_types:
        if wanted.name not in types:
            fields = _fields(wanted, list(types.values()), ENTITY_KEYS, spec.entity_types)
            types[wanted.name] = EntityType.objects.create(ontology=ontology, **fields)

    relations = {term.name: term for term in ontology.relation_types.all()}
    pairs = []
    for wanted in spec.relations:
        if wanted.name not in relations:
            keys = "" if wanted.negative else RELATION_KEYS
            relations[wanted.name] = RelationType.objects.create(
                ontology=ontology,
                symmetric=wanted.symmetric,
                negative=wanted.negative,
                **_fields(wanted, list(relations.values()), keys, spec.relations),
            )
        relation = relations[wanted.name]
        names = [pair for group in wanted.pairs for pair in product(group.heads, group.tails)]
        if relation.symmetric:
            names += [(tail, head) for head, tail in names]
        pairs += [AllowedPair(relation=relation, head=types[h], tail=types[t]) for h, t in names]
    AllowedPair.objects.bulk_create(pairs, ignore_conflicts=True)
    ontology.revision = uuid.uuid4()
    ontology.save(update_fields=["revision"])


def _fields(
    spec: TermSpec, existing: Sequence[Term], keys: str, siblings: Sequence[TermSpec]
) -> dict[str, Any]:
    if len(existing) >= MAX_TYPES:
        raise OntologyError(_("An ontology holds at most %s types of each kind.") % MAX_TYPES)
    free = [key for key in keys if all(key != term.key for term in existing)]
    unasked = (key for key in free if all(key != term.key.lower() for term in siblings))
    return {
        "name": spec.name,
        "colour": spec.colour or _COLOURS[len(existing) % len(_COLOURS)],
        "key": spec.key.lower() if spec.key.lower() in free else next(unasked, ""),
        **{
            f"{part}_{language}": getattr(wording, part)
            for language, wording in (("zh", spec.zh), ("en", spec.en))
            for part in ("label", "definition", "example")
        },
    }
