"""Storing an ontology. The caller sees to any work that a plan affects."""

import uuid
from collections.abc import Collection, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from ontology import editing, editions
from ontology.catalogue import Catalogue
from ontology.models import AllowedPair, EntityType, Ontology, RelationType, Term
from ontology.plan import Plan, Step
from ontology.spec import MAX_TYPES, OntologyError, OntologySpec, RelationSpec, TermSpec

_AT_ONCE = 500


@transaction.atomic
def create(spec: OntologySpec, language: str) -> Ontology:
    ontology = Ontology.objects.create(guidelines=spec.guidelines_in(language))
    _carry_out(ontology, Plan(Catalogue(ontology.pk), spec), ())
    return ontology


@transaction.atomic
def extend(ontology: Ontology, additions: OntologySpec) -> None:
    """Add the types and pairs that are not there yet. What is there stays as it is."""
    catalogue = Catalogue(ontology.pk)
    apply(ontology, Plan(catalogue, editing.extending(editing.spec_of(catalogue), additions)))


def set_guidelines(ontology: Ontology, guidelines: str) -> None:
    """They are part of the document, so one that was read earlier is now out of date."""
    ontology.refresh_from_db(fields=["guidelines"])
    if guidelines != ontology.guidelines:
        ontology.guidelines, ontology.revision = guidelines, uuid.uuid4()
        ontology.save(update_fields=["guidelines", "revision"])


@transaction.atomic
def apply(ontology: Ontology, plan: Plan, deleted: Collection[Step] = ()) -> None:
    _carry_out(ontology, plan, deleted)
    editions.follow(ontology.pk, plan.catalogue)


def _carry_out(ontology: Ontology, plan: Plan, deleted: Collection[Step]) -> None:
    types = _store(ontology, EntityType, plan.types, deleted)
    relations = _store(ontology, RelationType, plan.relations, deleted)
    wanted = {
        (types[head], relations[relation], types[tail]): None
        for head, relation, tail in plan.pairs
        if head in types and relation in relations and tail in types
    }
    rows = AllowedPair.objects.filter(relation__ontology=ontology)
    stored = {row[1:]: row[0] for row in rows.values_list("id", "head", "relation", "tail")}
    gone = [pk for pair, pk in stored.items() if pair not in wanted]
    for start in range(0, len(gone), _AT_ONCE):
        AllowedPair.objects.filter(pk__in=gone[start : start + _AT_ONCE]).delete()
    AllowedPair.objects.bulk_create(
        AllowedPair(head_id=head, relation_id=relation, tail_id=tail)
        for head, relation, tail in wanted
        if (head, relation, tail) not in stored
    )
    ontology.revision = uuid.uuid4()
    ontology.save(update_fields=["revision"])


def _store(
    ontology: Ontology,
    model: type[EntityType] | type[RelationType],
    steps: Sequence[Step],
    deleted: Collection[Step],
) -> dict[str, int]:
    """Returns the ids by name. Rows are updated, since other threads share the plan's objects."""
    kept = [step for step in steps if step not in deleted]
    if len(kept) > MAX_TYPES:
        raise OntologyError(_("An ontology holds at most %s types of each kind.") % MAX_TYPES)
    rows = model.objects.filter(ontology=ontology)
    changed = {
        step: step.stored.pk
        for step in steps
        if step.stored and (step in deleted or step.wanted != editing.described(step.stored))
    }
    # First they all give up their names and keys, which others may be about to take.
    leaving = [*changed.values(), *(term.pk for step in steps for term in step.absorbed)]
    rows.filter(pk__in=leaving).update(status=Term.Status.REMOVED, key="")
    ids, stems = {}, set(rows.values_list("stem", flat=True))
    for step in kept:
        stem = step.wanted.name
        while not step.stored and stem in stems:
            stem += "\n"  # no name has one
        row = step.stored or rows.create(ontology=ontology, stem=stem, **_columns(step.wanted))
        if step in changed:
            rows.filter(pk=row.pk).update(**_columns(step.wanted))
        for term in step.absorbed:
            rows.filter(Q(pk=term.pk) | Q(merged_into=term.pk)).update(merged_into=row.pk)
        ids[step.wanted.name] = row.pk
    return ids


def _columns(spec: TermSpec) -> dict[str, Any]:
    columns: dict[str, Any] = {
        "name": spec.name,
        "former_names": list(spec.formerly),
        "status": Term.Status.RETIRED if spec.retired else Term.Status.ACTIVE,
        "colour": spec.colour,
        "key": spec.key,
        **{
            f"{part}_{language}": getattr(wording, part)
            for language, wording in (("zh", spec.zh), ("en", spec.en))
            for part in ("label", "definition", "example")
        },
    }
    if isinstance(spec, RelationSpec):
        columns |= {"symmetric": spec.symmetric, "same_as": spec.same_as, "negative": spec.negative}
    return columns
