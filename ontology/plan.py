"""What separates the stored ontology from a wanted one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import cast

from django.utils.translation import gettext as _
from msgspec.structs import replace

from extraction.text.names import fold
from ontology.catalogue import Catalogue
from ontology.editing import described
from ontology.models import RelationType, Term
from ontology.spec import (
    KEYS,
    OntologyError,
    OntologySpec,
    RelationSpec,
    TermSpec,
    check,
)

COLOURS = (
    *("#2563eb", "#dc2626", "#16a34a", "#d97706", "#9333ea", "#0891b2"),
    *("#db2777", "#65a30d", "#78716c", "#6366f1", "#ea580c", "#0d9488"),
)

Pair = tuple[str, str, str]  # head type, relation, tail type


@dataclass(eq=False)
class Step:
    """What becomes of one type."""

    wanted: TermSpec
    stored: Term | None = None
    absorbed: list[Term] = field(default_factory=list)
    left_out: bool = False  # it is deleted, or retired if any work has it

    @property
    def sources(self) -> list[Term]:
        return [self.stored, *self.absorbed] if self.stored else []

    @property
    def retires(self) -> bool:
        return self.wanted.retired and not all(term.retired for term in self.sources)

    @property
    def relation(self) -> RelationSpec:
        return cast(RelationSpec, self.wanted)


class Plan:
    def __init__(self, catalogue: Catalogue, spec: OntologySpec) -> None:
        check(spec)
        self.catalogue = catalogue
        self.types = _steps(list(catalogue.types), spec.entity_types, KEYS["entity_types"])
        self.relations = _steps(list(catalogue.relations), spec.relations, KEYS["relations"])
        self.type_steps = {term.pk: step for step in self.types for term in step.sources}
        self.relation_steps = {term.pk: step for step in self.relations for term in step.sources}
        self.pairs = dict.fromkeys(self._wanted_pairs(spec))

    @property
    def steps(self) -> list[Step]:
        return self.types + self.relations

    def renamed(self, head: int, relation: int, tail: int) -> Pair:
        types = self.type_steps
        name = self.relation_steps[relation].wanted.name
        return types[head].wanted.name, name, types[tail].wanted.name

    def _wanted_pairs(self, spec: OntologySpec) -> Iterable[Pair]:
        names = {old: term.name for term in spec.entity_types for old in term.formerly}
        names |= {term.name: term.name for term in spec.entity_types}
        for wanted in spec.relations:
            for head, tail in () if wanted.negative else wanted.each_pair():
                yield names[head], wanted.name, names[tail]
        # A type that was left out may stay for its work's sake, and then needs its pairs.
        for ids in self.catalogue.all_pair_ids:
            step = self.relation_steps[ids[1]]
            if step.left_out or any(self.type_steps[pk].left_out for pk in ids[::2]):
                head, name, tail = self.renamed(*ids)
                yield head, name, tail
                if step.relation.symmetric:
                    yield tail, name, head


def _steps(stored: Sequence[Term], wanted: Sequence[TermSpec], keys: str) -> list[Step]:
    unmatched = {fold(term.name): term for term in stored}
    steps = [Step(spec, unmatched.pop(fold(spec.name), None)) for spec in wanted]
    for step in steps:
        for name in step.wanted.formerly:
            if term := unmatched.pop(fold(name), None):
                _take_over(step, term)
    # A file from before a rename names the type as it was.
    known_as = {fold(name): key for key, term in unmatched.items() for name in term.former_names}
    for step in steps:
        if not step.stored and fold(step.wanted.name) in known_as:
            step.stored = unmatched.pop(known_as[fold(step.wanted.name)], None)
    for term in unmatched.values():
        steps.append(Step(replace(described(term), retired=True), term, left_out=True))

    taken = {fold(step.wanted.name) for step in steps}
    free = [key for key in keys if all(key != s.key.lower() or s.retired for s in wanted)]
    for step in steps:
        if step.stored and not (step.wanted.key or step.wanted.retired) and step.stored.key in free:
            step.wanted = replace(step.wanted, key=free.pop(free.index(step.stored.key)))
    for position, step in enumerate(steps):
        _complete(step, COLOURS[position % len(COLOURS)], free, taken)
    return steps


def _take_over(step: Step, term: Term) -> None:
    if step.stored is None:
        step.stored = term
    elif any(isinstance(one, RelationType) and one.negative for one in (step.stored, term)):
        raise OntologyError(_("The negative class cannot be merged with a relation."))
    else:
        step.absorbed.append(term)


def _complete(step: Step, colour: str, free_keys: list[str], taken: set[str]) -> None:
    """Fills in what the document may leave out. `taken` grows by the former names."""
    wanted, stored = step.wanted, step.stored
    key = "" if wanted.retired else wanted.key.lower()
    needs_key = not (key or wanted.retired) and (stored is None or stored.retired)
    if needs_key and free_keys and not (isinstance(wanted, RelationSpec) and wanted.negative):
        key = free_keys.pop(0)
    names = [*wanted.formerly, *(n for t in step.sources for n in (t.name, *t.former_names))]
    formerly = {fold(name): name for name in names if fold(name) not in taken}
    taken.update(formerly)
    wanted = replace(
        wanted,
        key=key,
        colour=wanted.colour.lower() or (stored.colour if stored else colour),
        formerly=tuple(sorted(formerly.values())),
    )
    if isinstance(wanted, RelationSpec):
        wanted = replace(wanted, symmetric=wanted.has_no_direction, pairs=())
    step.wanted = wanted
