"""What an ontology would need in order to hold a file's labels."""

import re
from collections import defaultdict

from extraction.text.names import fold
from extraction.types import Language
from ontology.catalogue import Catalogue
from ontology.matching import NO_RELATION, Matcher, Usage
from ontology.spec import (
    OntologySpec,
    PairsSpec,
    RelationSpec,
    TermSpec,
)

_SAME_AS = {"共指", "同指", "别名", "sameas", "coreference", "coref"}
_ANY_TYPE: dict[Language, str] = {"zh": "实体", "en": "Thing"}


def additions(matcher: Matcher, usage: Usage, language: Language) -> OntologySpec | None:
    """The types and pairs that are to be added, if there are any."""
    mapping, catalogue = matcher.mapping, matcher.catalogue
    types: dict[str, str] = {}
    relations: dict[str, str] = {}
    pairs: defaultdict[str, dict[PairsSpec, None]] = defaultdict(dict)
    for name in map(matcher.type_name, usage.types):
        if not catalogue.types.find(name) and matcher.adds(name, mapping.add_types):
            types.setdefault(fold(name), name)
    for *spellings, relation in ((head, tail, name) for head, name, tail in usage.shapes):
        relation = matcher.relation_name(relation)
        is_new = not catalogue.relations.find(relation)
        head, tail = map(matcher.type_name, spellings)
        if relation == NO_RELATION or (
            is_new and not matcher.adds(relation, mapping.add_relations)
        ):
            continue
        if any(
            spelling and not name for spelling, name in zip(spellings, (head, tail), strict=True)
        ):
            continue
        head, tail = matcher.type_pair(head, relation, tail)
        if is_new and not (head and tail):
            stand_in = matcher.type_name(_ANY_TYPE[language])
            head, tail = head or stand_in, tail or stand_in
            if not catalogue.types.find(stand_in):
                types.setdefault(fold(stand_in), stand_in)
        head, tail = (types.get(fold(name), name) for name in (head, tail))
        usable = all(fold(name) in types or catalogue.types.find(name) for name in (head, tail))
        asked = is_new or fold(head) in types or fold(tail) in types or mapping.extend_ontology
        # One file of a batch may have added the label already.
        asked = asked or matcher.adds(relation, mapping.add_relations)
        asked = asked or any(matcher.adds(name, mapping.add_types) for name in (head, tail))
        if usable and asked and not catalogue.schema.allows(head, relation, tail):
            name = relations.setdefault(fold(relation), relation)
            pairs[name][PairsSpec((head,), (tail,))] = None
    if not (types or pairs):
        return None
    return OntologySpec(
        entity_types=tuple(map(TermSpec, types.values())),
        relations=tuple(
            RelationSpec(name, same_as=_means_same_as(name, catalogue), pairs=tuple(used))
            for name, used in pairs.items()
        ),
    )


def _means_same_as(name: str, catalogue: Catalogue) -> bool:
    """Of a relation that is about to be added."""
    return not catalogue.relations.find(name) and re.sub(r"[\W_]", "", fold(name)) in _SAME_AS
