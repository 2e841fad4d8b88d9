"""Fitting a file's labels to an ontology, and finding what the ontology would need for them."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from django.utils.translation import gettext as _

from extraction.formats.record import Record
from extraction.text.names import fold
from extraction.types import Labels, Mention, Prediction, Triple
from ontology.catalogue import Catalogue
from ontology.labels import check_mention, check_triple
from ontology.spec import (
    OntologyError,
    OntologySpec,
    PairsSpec,
    RelationSpec,
    TermSpec,
    is_usable_name,
)

_NEGATIVE = "na"


def fit(record: Record, catalogue: Catalogue) -> None:
    """Give the record the ontology's own names and types. What cannot fit is reported on it."""

    def fitted(triple: Triple) -> list[Triple]:
        try:
            return [_fit_triple(triple, record.text, catalogue)]
        except OntologyError as error:
            record.skip("%(item)s: %(reason)s", item=_spelled(triple, record.text), reason=error)
            return []

    rejected = [fit for triple in sorted(record.rejected) for fit in fitted(triple)]
    record.predictions = tuple(
        Prediction(fit, score) for triple, score in record.predictions for fit in fitted(triple)
    )
    if record.labels is not None:
        denials = {triple for triple in record.labels.triples if _denies(triple, catalogue)}
        triples = [fit for t in sorted(record.labels.triples - denials) for fit in fitted(t)]
        linked = Labels.of(record.labels.triples).mentions
        typed_spans = {mention[:2] for mention in Labels.of(triples).mentions}
        mentions = []
        for mention in sorted(record.labels.mentions):
            try:
                mentions.append(_fit_mention(mention, record.text, catalogue))
            except OntologyError as error:
                if mention not in linked and (mention.type or mention[:2] not in typed_spans):
                    name = mention.name_in(record.text)
                    record.skip("%(item)s: %(reason)s", item=name, reason=error)
        record.labels = Labels.of(triples, mentions)
        if not record.complete:
            rejected += [t for denial in denials for t in _denied(denial, record.text, catalogue)]
    record.rejected = frozenset(rejected)


def additions(records: Iterable[Record], catalogue: Catalogue) -> OntologySpec:
    """The types and pairs that these records use. Adding ones that exist changes nothing."""
    types: dict[str, str] = {}
    relations: dict[str, str] = {}
    pairs: defaultdict[str, dict[PairsSpec, None]] = defaultdict(dict)

    def type_name(spelling: str) -> str:
        known = catalogue.types.find(spelling)
        return types.setdefault(fold(spelling), known.name if known else spelling)

    for record in records:
        labels = record.labels or Labels()
        triples = record.all_triples()
        for mention in sorted(Labels.of(triples, labels.mentions).mentions):
            if is_usable_name(mention.type):
                type_name(mention.type)
        for triple in sorted(triples):
            head, relation, tail = triple.head.type, triple.relation, triple.tail.type
            if all(map(is_usable_name, (head, relation, tail))) and not _denies(triple, catalogue):
                known = catalogue.relations.find(relation)
                name = relations.setdefault(fold(relation), known.name if known else relation)
                pairs[name][PairsSpec((type_name(head),), (type_name(tail),))] = None
    return OntologySpec(
        entity_types=tuple(map(TermSpec, types.values())),
        relations=tuple(RelationSpec(name, pairs=tuple(used)) for name, used in pairs.items()),
    )


def _denies(triple: Triple, catalogue: Catalogue) -> bool:
    relation = catalogue.relations.find(triple.relation)
    return relation.negative if relation else fold(triple.relation) == _NEGATIVE


def _denied(denial: Triple, text: str, catalogue: Catalogue) -> list[Triple]:
    """NA on a pair rejects each relation that the pair could have."""
    denied = []
    for relation in catalogue.schema.relations:
        with suppress(OntologyError):
            denied.append(_fit_triple(denial._replace(relation=relation), text, catalogue))
    return denied


def _fit_mention(mention: Mention, text: str, catalogue: Catalogue) -> Mention:
    if not mention.type:
        raise OntologyError(_("The mention has no type."))
    mention = _respelled(mention, catalogue)
    check_mention(mention, text, catalogue)
    return mention


def _fit_triple(triple: Triple, text: str, catalogue: Catalogue) -> Triple:
    relation = catalogue.relations.find(triple.relation)
    if relation is None:
        raise OntologyError(_("The ontology has no relation “%s”.") % triple.relation)
    head, tail = _respelled(triple.head, catalogue), _respelled(triple.tail, catalogue)
    if not (head.type and tail.type):
        possible = [
            (head_type, tail_type)
            for head_type, tail_type in catalogue.schema.pairs.get(relation.name, ())
            if head.type in ("", head_type) and tail.type in ("", tail_type)
        ]
        if len(possible) != 1:
            raise OntologyError(_("The types are missing, and the relation does not settle them."))
        head, tail = head._replace(type=possible[0][0]), tail._replace(type=possible[0][1])
    check_mention(head, text, catalogue)
    check_mention(tail, text, catalogue)
    triple = Triple(head, relation.name, tail)
    check_triple(triple, catalogue)
    return catalogue.schema.canonical(triple)


def _respelled(mention: Mention, catalogue: Catalogue) -> Mention:
    known = catalogue.types.find(mention.type)
    return mention._replace(type=known.name) if known else mention


def _spelled(triple: Triple, text: str) -> str:
    return f"{triple.head.name_in(text)} → {triple.relation} → {triple.tail.name_in(text)}"
