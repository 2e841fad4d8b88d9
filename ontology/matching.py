"""Fitting a file's labels to an ontology."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.utils.functional import lazy
from django.utils.translation import gettext as _

from extraction.formats.record import Record
from extraction.text.names import fold
from extraction.types import Labels, Mention, Prediction, Triple
from ontology.catalogue import Catalogue
from ontology.labels import check_mention, check_triple, checked
from ontology.spec import (
    OntologyError,
    is_usable_name,
)

NO_RELATION = "NA"
# What data sets call the class of pairs that have none of their relations.
_NEGATIVES = {"na", "none", "no_relation", "norelation", "other", "无", "无关系", "其他", "其它"}


@dataclass(frozen=True)
class Mapping:
    """What becomes of a file's labels. A label that is mapped to "" is left out."""

    type_map: dict[str, str] = field(default_factory=dict)  # the key "" is a missing type
    relation_map: dict[str, str] = field(default_factory=dict)
    add_types: list[str] = field(default_factory=list)
    add_relations: list[str] = field(default_factory=list)
    extend_ontology: bool = False  # add every other label, and every pair of types


@dataclass
class Usage:
    """How often a file uses each label, as it spells them."""

    types: Counter[str] = field(default_factory=Counter)
    shapes: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # head, relation, tail

    def count(self, record: Record) -> None:
        mentions, triples = record.labels or Labels()
        if record.rejected or record.predictions:
            mentions, triples = Labels.of(record.all_triples(), mentions)
        for mention in sorted(mentions):
            self.types[mention.type] += 1
        for head, relation, tail in sorted(triples):
            self.shapes[head.type, relation, tail.type] += 1


class Matcher:
    def __init__(self, catalogue: Catalogue, mapping: Mapping) -> None:
        self.catalogue, self.mapping = catalogue, mapping
        self._types = {fold(old): new for old, new in mapping.type_map.items()}
        self._relations = {fold(old): new for old, new in mapping.relation_map.items()}

    def check(self) -> None:
        """A label can be mapped only to one that is there, or is to be added."""
        mapping = self.mapping
        for name in filter(None, self._types.values()):
            if not (self.catalogue.types.find(name) or self.adds(name, mapping.add_types)):
                raise OntologyError(_("The ontology has no entity type “%s”.") % name)
        for name in filter(None, self._relations.values()):
            known = self.catalogue.relations.find(name) or _is_negative(name)
            if not (known or self.adds(name, mapping.add_relations)):
                raise OntologyError(_("The ontology has no relation “%s”.") % name)

    def type_name(self, spelling: str) -> str:
        name = self._types.get(fold(spelling), spelling) if self._types and spelling else spelling
        known = self.catalogue.types.find(name)
        return known.name if known else name

    def relation_name(self, spelling: str) -> str:
        name = self._relations.get(fold(spelling), spelling) if self._relations else spelling
        known = self.catalogue.relations.find(name)
        is_negative = known.negative if known else _is_negative(name)
        return NO_RELATION if is_negative else known.name if known else name

    def type_pair(self, head: str, relation: str, tail: str) -> tuple[str, str]:
        """A missing type follows from a relation that leaves one choice, or from the mapping."""
        if head and tail:
            return head, tail
        possible = [
            pair
            for pair in self.catalogue.schema.pairs.get(relation, ())
            if head in ("", pair[0]) and tail in ("", pair[1])
        ]
        stand_in = self.type_name(self._types.get("", ""))
        return possible[0] if len(possible) == 1 else (head or stand_in, tail or stand_in)

    def fit(self, record: Record) -> None:
        """Give the record the ontology's own names and types. What cannot fit is reported on it."""
        if self._fits_already(record):
            return
        rejected = self._fitted(record, record.rejected)
        record.denials = len(rejected)
        if record.predictions:
            scored = [(self._fitted(record, [t]), score) for t, score in record.predictions]
            scores = {triple: score for found, score in scored for triple in found}
            record.distinct(triple for found, _score in scored for triple in found)
            record.predictions = tuple(Prediction(*item) for item in scores.items())
        if labels := record.labels:
            denials = {t for t in labels.triples if self.relation_name(t.relation) == NO_RELATION}
            triples = record.distinct(self._fitted(record, labels.triples - denials))
            record.labels = Labels.of(triples, self._mentions(record, labels))
            record.denials += len(denials)
            if not record.complete:
                rejected += [t for denial in denials for t in self._denied(denial, record.text)]
        record.rejected = frozenset(rejected)

    def _fits_already(self, record: Record) -> bool:
        """As most labels do, which is much quicker to see than to work out."""
        if self._types or self._relations or record.rejected or record.predictions:
            return False
        labels, types = record.labels or Labels(), self.catalogue.types.by_name
        if not all(mention.type in types for mention in labels.mentions):
            return False
        with suppress(OntologyError):
            return checked(labels, record.text, self.catalogue) == labels
        return False

    def adds(self, name: str, asked: list[str]) -> bool:
        is_asked = self.mapping.extend_ontology or fold(name) in map(fold, asked)
        return is_asked and is_usable_name(name)

    def _fitted(self, record: Record, triples: Iterable[Triple]) -> list[Triple]:
        found = []
        for triple in sorted(triples):
            try:
                found.append(self._triple(triple, record.text))
            except OntologyError:
                record.skip_triple(triple, "%(why)s", why=_why(self._triple, triple, record.text))
        return found

    def _mentions(self, record: Record, labels: Labels) -> list[Mention]:
        """A triple speaks for its ends where they have no type, and for a table's row."""
        ends = {end[:2] for triple in labels.triples for end in (triple.head, triple.tail)}
        found = []
        for mention in sorted(labels.mentions):
            if mention[:2] in ends and (record.is_table_row or not mention.type):
                continue
            try:
                found.append(self._mention(mention, record.text))
            except OntologyError:
                why = _why(self._mention, mention, record.text)
                record.skip_mention(mention, "%(why)s", why=why)
        return found

    def _denied(self, denial: Triple, text: str) -> list[Triple]:
        """NA on a pair rejects each relation that the pair could have."""
        denied = []
        for relation in self.catalogue.schema.relations:
            with suppress(OntologyError):
                denied.append(self._triple(denial, text, relation))
        return denied

    def _mention(self, mention: Mention, text: str) -> Mention:
        name = self._kept_type(mention.type or self._types.get("", ""))
        if not name:
            raise OntologyError(_("The mention has no type."))
        mention = Mention(mention.start, mention.end, name)
        check_mention(mention, text, self.catalogue)
        return mention

    def _triple(self, triple: Triple, text: str, relation: str = "") -> Triple:
        head, spelling, tail = triple
        relation = relation or self.relation_name(spelling)
        if not relation:
            raise OntologyError(_("“%s” is left out, as was chosen.") % spelling)
        if relation not in self.catalogue.relations.by_name:
            raise OntologyError(_("The ontology has no relation “%s”.") % relation)
        types = self.type_pair(self._kept_type(head.type), relation, self._kept_type(tail.type))
        if not all(types):
            raise OntologyError(_("The types are missing, and the relation does not settle them."))
        head, tail = (
            Mention(head.start, head.end, types[0]),
            Mention(tail.start, tail.end, types[1]),
        )
        check_mention(head, text, self.catalogue)
        check_mention(tail, text, self.catalogue)
        triple = Triple(head, relation, tail)
        check_triple(triple, self.catalogue)
        return self.catalogue.schema.canonical(triple)

    def _kept_type(self, spelling: str) -> str:
        name = spelling and self.type_name(spelling)
        if spelling and not name:
            raise OntologyError(_("“%s” is left out, as was chosen.") % spelling)
        return name


def _is_negative(name: str) -> bool:
    folded = fold(name)
    return folded == "n/a" or all(part in _NEGATIVES for part in folded.split("/"))


def _complaint(check: Callable[..., object], *arguments: Any) -> str:
    try:
        check(*arguments)
    except OntologyError as error:
        return str(error)
    return ""


# The check runs again when its complaint is read, and so speaks the reader's language.
_why = lazy(_complaint, str)
