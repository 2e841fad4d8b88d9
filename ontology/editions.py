"""What the ontology offered when a passage was completed. Nobody looked for anything else."""

from collections import defaultdict

from extraction.types import Additions
from ontology.catalogue import Catalogue
from ontology.models import Edition


def follow(ontology_id: int, before: Catalogue) -> None:
    """After an edit. One that changes what labels may use begins a new edition."""
    after = Catalogue(ontology_id)
    types, relations = after.types.by_id, after.relations.by_id
    if _offered(before) != _offered(after):
        type_ids, pair_ids = _offered(before)
        Edition.objects.create(
            ontology_id=ontology_id, number=after.edition, types=type_ids, pairs=pair_ids
        )
    # A pair that leaves takes its triples along, so if it comes back it is new to every edition.
    stored = set(after.all_pair_ids)
    for edition in Edition.objects.filter(ontology=ontology_id):
        merged = {(types[h].pk, relations[r].pk, types[t].pk) for h, r, t in edition.pairs}
        if (pairs := sorted(map(list, merged & stored))) != edition.pairs:
            Edition.objects.filter(pk=edition.pk).update(pairs=pairs)


def additions_since(ontology_id: int, catalogue: Catalogue) -> defaultdict[int, Additions]:
    """For each edition's number, what labels may use now and could not then."""
    schema, types, relations = catalogue.schema, catalogue.types.by_id, catalogue.relations.by_id
    additions = defaultdict[int, Additions](Additions)
    for edition in Edition.objects.filter(ontology=ontology_id, number__lt=catalogue.edition):
        had_types = {types[pk].name for pk in edition.types}
        had = {(types[h].name, relations[r].name, types[t].name) for h, r, t in edition.pairs}
        additions[edition.number] = Additions(
            frozenset(schema.entity_types) - had_types, schema.kinds - schema.both_ways(had)
        )
    return additions


def without(ontology_id: int, catalogue: Catalogue, unsought: Additions) -> int:
    """The number of an edition that offers all but these. Runs inside the project's turn."""
    if not any(unsought):
        return catalogue.edition
    types, relations = catalogue.types.by_id, catalogue.relations.by_id
    kinds, (type_ids, pair_ids) = catalogue.schema.both_ways(unsought.kinds), _offered(catalogue)
    offered = {
        "types": [pk for pk in type_ids if types[pk].name not in unsought.types],
        "pairs": [
            [h, r, t]
            for h, r, t in pair_ids
            if (types[h].name, relations[r].name, types[t].name) not in kinds
        ],
    }
    brought = list(Edition.objects.filter(ontology=ontology_id, number__lt=0))
    for edition in brought:
        if [edition.types, edition.pairs] == list(offered.values()):
            return edition.number
    return Edition.objects.create(
        ontology_id=ontology_id, number=-len(brought) - 1, **offered
    ).number


def _offered(catalogue: Catalogue) -> tuple[list[int], list[tuple[int, int, int]]]:
    return [term.pk for term in catalogue.types.active], sorted(catalogue.pair_ids)
