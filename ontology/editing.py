"""Every edit is a new document, made from the one that is stored."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from ontology.catalogue import Catalogue
from ontology.models import RelationType, Term
from ontology.spec import (
    About,
    Kind,
    OntologySpec,
    RelationSpec,
    TermSpec,
    Wording,
    grouped,
)


def spec_of(catalogue: Catalogue) -> OntologySpec:
    types = catalogue.types.by_id
    pairs = defaultdict(list)
    for head, relation, tail in sorted(catalogue.all_pair_ids):
        pairs[relation].append((types[head].name, types[tail].name))
    return OntologySpec(
        entity_types=tuple(map(described, catalogue.types)),
        relations=tuple(
            RelationSpec(**_fields(term), pairs=grouped(pairs[term.pk]))
            for term in catalogue.relations
        ),
    )


def described(term: Term) -> TermSpec:
    """Without a relation's pairs."""
    return (RelationSpec if isinstance(term, RelationType) else TermSpec)(**_fields(term))


def with_guidelines(spec: OntologySpec, guidelines: str, language: str) -> OntologySpec:
    return replace(spec, **{language: About(guidelines=guidelines.replace("\r\n", "\n"))})


def adding(spec: OntologySpec, kind: Kind, term: TermSpec) -> OntologySpec:
    return _with(spec, kind, (*spec.terms(kind), term))


def changing(spec: OntologySpec, kind: Kind, name: str, fields: Mapping[str, Any]) -> OntologySpec:
    def changed(term: TermSpec) -> TermSpec:
        return replace(term, formerly=(name, *term.formerly), **fields)

    terms = (changed(term) if term.name == name else term for term in spec.terms(kind))
    return _with(spec, kind, terms)


def deleting(spec: OntologySpec, kind: Kind, name: str) -> OntologySpec:
    spec = _with(spec, kind, (term for term in spec.terms(kind) if term.name != name))
    if kind == "relations":
        return spec
    relations = (
        replace(relation, pairs=grouped(pair for pair in relation.each_pair() if name not in pair))
        for relation in spec.relations
    )
    return replace(spec, relations=tuple(relations))


def merging(spec: OntologySpec, kind: Kind, name: str, into: str) -> OntologySpec:
    """The one that stays allows every pair that either did."""
    terms = {term.name: term for term in spec.terms(kind)}
    source, target = terms[name], terms[into]
    merged = replace(target, formerly=(*target.formerly, name, *source.formerly))
    if isinstance(source, RelationSpec) and isinstance(target, RelationSpec):
        merged = replace(merged, pairs=grouped(target.each_pair() + source.each_pair()))
    kept = (merged if term is target else term for term in terms.values() if term is not source)
    return _with(spec, kind, kept)


def extending(spec: OntologySpec, additions: OntologySpec) -> OntologySpec:
    """With the types and pairs that are not there yet. What is there stays as it is."""
    types = {term.name: term for term in spec.entity_types}
    for entity_type in additions.entity_types:
        types.setdefault(entity_type.name, entity_type)
    relations = {term.name: term for term in spec.relations}
    for wanted in additions.relations:
        own = relations.setdefault(wanted.name, wanted)
        relations[own.name] = replace(own, pairs=grouped(own.each_pair() + wanted.each_pair()))
    return replace(spec, entity_types=tuple(types.values()), relations=tuple(relations.values()))


def _with(spec: OntologySpec, kind: Kind, terms: Iterable[TermSpec]) -> OntologySpec:
    return replace(spec, **{str(kind): tuple(terms)})


def _fields(term: Term) -> dict[str, Any]:
    fields = {
        "name": term.name,
        "formerly": tuple(term.former_names),
        "colour": term.colour,
        "key": term.key,
        "retired": term.retired,
        "zh": Wording(term.label_zh, term.definition_zh, term.example_zh),
        "en": Wording(term.label_en, term.definition_en, term.example_en),
    }
    if isinstance(term, RelationType):
        fields |= {"symmetric": term.symmetric, "same_as": term.same_as, "negative": term.negative}
    return fields
