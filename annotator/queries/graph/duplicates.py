"""Entities that may be one. They are only suggested."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import F, Q
from django.db.models.functions import Coalesce

from annotator.models import Project
from annotator.queries.graph.entities import KNOWN, named_with
from annotator.queries.graph.merges import kept_apart
from extraction.likeness import Likeness, alike

MOST_COMPARED = 20_000  # names, the best connected first


class Duplicate(NamedTuple):
    entity: int
    other: int
    likeness: Likeness | None = None  # of their spellings
    fact: int | None = None  # that says they are the same


class Duplicates(NamedTuple):
    pairs: list[Duplicate]  # the surest first, and then the best connected
    compared_all: bool


def duplicates(project: Project, text: str = "") -> Duplicates:
    """Among the names that hold the text."""
    known = named_with(project, text).filter(KNOWN)
    columns = Coalesce("root", "pk"), "type", "spelling"
    names = list(known.order_by("-degree", "key").values_list(*columns)[: MOST_COMPARED + 1])
    same_as = [term.pk for term in project.catalogue.relations if term.same_as]
    stated = project.facts.filter(relation__in=same_as, head__type=F("tail__type"))
    if text:
        roots = known.values_list(columns[0])
        stated = stated.filter(Q(head__in=roots) | Q(tail__in=roots))
    rows = stated.order_by("-sources", "pk").values_list("head", "tail", "pk")[:MOST_COMPARED]
    found = [Duplicate(head, tail, fact=fact) for head, tail, fact in rows]
    found += [pair for _, pair in sorted(_by_spelling(names[:MOST_COMPARED]))]

    seen, pairs = kept_apart(project), []
    for pair in found:
        if pair.entity != pair.other and frozenset(pair[:2]) not in seen:
            seen.add(frozenset(pair[:2]))
            pairs.append(pair)
    return Duplicates(pairs, len(names) <= MOST_COMPARED)


def _by_spelling(names: list[tuple[int, int, str]]) -> Iterator[tuple[tuple[int, ...], Duplicate]]:
    by_type = defaultdict(list)
    for rank, (root, type_id, spelling) in enumerate(names):
        by_type[type_id].append((rank, root, spelling))
    for of_type in by_type.values():
        ranks, roots, spellings = zip(*of_type, strict=True)
        for (first, second), likeness in alike(spellings).items():
            order = likeness, ranks[first], ranks[second]
            yield order, Duplicate(roots[first], roots[second], likeness)
