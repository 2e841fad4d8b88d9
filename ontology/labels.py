"""Labels as they are stored and sent to the editor, and the rules that they must obey."""

from collections.abc import Iterable
from typing import TypedDict

import msgspec
from django.utils.translation import gettext as _

from extraction.types import Example, Labels, Mention, Triple
from ontology.catalogue import Catalogue
from ontology.models import Term
from ontology.spec import OntologyError

MAX_ITEMS = 500  # mentions, or triples, in one passage
MAX_MENTION_LENGTH = 200


class Packed(TypedDict):
    """Types go by id, which outlives a rename. Sorted, so equal labels are stored equal."""

    mentions: list[list[int]]  # start, end, entity type
    triples: list[list[int]]  # index of the head, relation type, index of the tail


def pack(labels: Labels, catalogue: Catalogue) -> Packed:
    types, relations = catalogue.types.by_name, catalogue.relations.by_name
    mentions = sorted(labels.mentions, key=lambda m: (m.start, m.end, types[m.type].pk))
    index = {mention: position for position, mention in enumerate(mentions)}
    return {
        "mentions": [[start, end, types[name].pk] for start, end, name in mentions],
        "triples": sorted([index[h], relations[r].pk, index[t]] for h, r, t in labels.triples),
    }


def packed_json(labels: Labels, catalogue: Catalogue) -> str:
    return msgspec.json.encode(pack(labels, catalogue)).decode()


def unpack(packed: Packed | None, catalogue: Catalogue) -> Labels:
    if packed is None:
        return Labels()
    types, relations = catalogue.types.by_id, catalogue.relations.by_id
    mentions = {
        index: Mention(start, end, types[type_id].name)
        for index, (start, end, type_id) in enumerate(packed["mentions"])
    }
    triples = (Triple(mentions[h], relations[r].name, mentions[t]) for h, r, t in packed["triples"])
    return Labels(frozenset(mentions.values()), frozenset(triples))


class Unpacked(dict[str | None, Labels]):
    """By their JSON, for many rows: annotations that agree are stored equal."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def __missing__(self, packed: str | None) -> Labels:
        self[packed] = labels = unpack(msgspec.json.decode(packed or "null"), self._catalogue)
        return labels


def parse(raw: str, catalogue: Catalogue) -> Labels:
    """Packed labels from outside, as JSON."""
    try:
        return unpack(msgspec.json.decode(raw, type=Packed), catalogue)
    except (msgspec.DecodeError, KeyError, ValueError, RecursionError) as error:
        raise OntologyError(_("These labels cannot be read. Reload the page.")) from error


def checked(
    labels: Labels, text: str, catalogue: Catalogue, stored: Iterable[Labels] = ()
) -> Labels:
    """The labels in canonical form, if the text and the ontology allow all of them.

    What the passage has `stored` already may stay, even if its type has been retired.
    """
    if max(len(labels.mentions), len(labels.triples)) > MAX_ITEMS:
        raise OntologyError(
            _("A passage holds at most %(most)s mentions and triples.") % {"most": MAX_ITEMS}
        )
    triples = frozenset(map(catalogue.schema.canonical, labels.triples))
    new = Labels(labels.mentions, triples)
    for earlier in stored:
        new = Labels(new.mentions - earlier.mentions, new.triples - earlier.triples)
    for mention in new.mentions:
        check_mention(mention, text, catalogue)
    for triple in new.triples:
        check_triple(triple, catalogue)
    return Labels(labels.mentions, triples)


def without_retired(example: Example, catalogue: Catalogue) -> Example:
    """What a model may learn from, and be scored on."""
    if not (catalogue.types.retired or catalogue.relations.retired):
        return example
    schema = catalogue.schema

    def allowed(triples: frozenset[Triple]) -> frozenset[Triple]:
        return frozenset(t for t in triples if schema.allows(t.head.type, t.relation, t.tail.type))

    mentions = frozenset(m for m in example.labels.mentions if m.type in schema.entity_types)
    labels = Labels(mentions, allowed(example.labels.triples))
    return example._replace(labels=labels, rejected=allowed(example.rejected))


def is_allowed(triple: Triple, text: str, catalogue: Catalogue) -> bool:
    try:
        checked(Labels.of([triple]), text, catalogue)
    except OntologyError:
        return False
    return True


def check_mention(mention: Mention, text: str, catalogue: Catalogue) -> None:
    if not 0 <= mention.start < mention.end <= len(text) or mention.name_in(text).isspace():
        raise OntologyError(_("There is no text at %(start)s–%(end)s.") % mention._asdict())
    if mention.end - mention.start > MAX_MENTION_LENGTH:
        raise OntologyError(_("A mention is at most %s characters long.") % MAX_MENTION_LENGTH)
    if mention.type not in catalogue.types.by_name:
        raise OntologyError(_("The ontology has no entity type “%s”.") % mention.type)
    _check_not_retired(catalogue.types.by_name[mention.type])


def check_triple(triple: Triple, catalogue: Catalogue) -> None:
    head, relation, tail = triple
    if head[:2] == tail[:2]:
        raise OntologyError(_("A triple needs two different mentions."))
    check_types(head.type, relation, tail.type, catalogue)


def check_types(head: str, relation: str, tail: str, catalogue: Catalogue) -> None:
    if not catalogue.schema.allows(head, relation, tail):
        _check_not_retired(catalogue.relations.by_name.get(relation))
        raise OntologyError(
            _("The ontology does not allow “%(relation)s” from “%(head)s” to “%(tail)s”.")
            % {"relation": relation, "head": head, "tail": tail}
        )


def _check_not_retired(term: Term | None) -> None:
    if term and term.retired:
        raise OntologyError(_("“%s” has been retired, so nothing new can use it.") % term.label)
