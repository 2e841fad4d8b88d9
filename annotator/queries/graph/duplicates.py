"""Entities that may be one. They are only suggested."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import F, Q
from django.db.models.functions import Coalesce

from annotator.models import Entity, Job, Project
from annotator.queries.graph.entities import KNOWN
from annotator.queries.graph.merges import kept_apart
from annotator.queries.graph.names import Named
from extraction.likeness import Likeness, alike
from extraction.types import Progress, no_progress

AT_ONCE, BY_A_JOB = 1000, 200_000  # names that are compared, the best connected first
MOST_PAIRS = 1000


class Duplicate(NamedTuple):
    entity: int
    other: int
    likeness: Likeness | None = None  # of their spellings
    fact: int | None = None  # that says they are the same


class Duplicates(NamedTuple):
    pairs: list[Duplicate]  # the surest first, and then the best connected
    compared: int  # names
    compared_all: bool
    compared_at: datetime | None = None  # by a job; names that came later are not among them


def duplicates(project: Project, text: str = "") -> Duplicates:
    """Among the names that hold the text. Of many names, those that the last job found."""
    names = _best_connected(project, text, AT_ONCE + 1)
    done = project.jobs.filter(kind=Job.Kind.DUPLICATES, state=Job.State.DONE).order_by("id")
    if not text and len(names) > AT_ONCE and (job := done.last()):
        pairs, compared, compared_all = job.found
        found = Duplicates(_as_they_are_now(pairs), compared, compared_all, job.started_at)
    else:
        found = _compared(names, AT_ONCE)
    stated = _stated(project, {root for root, _, _ in names} if text else None)
    return found._replace(pairs=_undecided(project, stated + found.pairs))


def compare_many(project: Project, progress: Progress) -> Duplicates:
    found = _compared(_best_connected(project, "", BY_A_JOB + 1), BY_A_JOB, progress)
    return found._replace(pairs=_undecided(project, found.pairs)[:MOST_PAIRS])


def _best_connected(project: Project, text: str, most: int) -> list[tuple[int, int, str]]:
    """(root, type, spelling). The ids come first, from the index alone."""
    ranked = Named(project, text).names.filter(KNOWN).order_by("-degree", "key").values("pk")[:most]
    names = Entity.objects.filter(pk__in=ranked).order_by("-degree", "key")
    return list(names.values_list(Coalesce("root", "pk"), "type", "spelling"))


def _compared(
    names: list[tuple[int, int, str]], most: int, progress: Progress = no_progress
) -> Duplicates:
    pairs = [pair for _, pair in sorted(_by_spelling(names[:most], progress))]
    return Duplicates(pairs, min(most, len(names)), len(names) <= most)


def _by_spelling(
    names: list[tuple[int, int, str]], progress: Progress
) -> Iterator[tuple[tuple[int, ...], Duplicate]]:
    by_type, done = defaultdict(list), 0
    for rank, (root, type_id, spelling) in enumerate(names):
        by_type[type_id].append((rank, root, spelling))
    for of_type in by_type.values():
        progress("comparing", done / len(names))
        done += len(of_type)
        ranks, roots, spellings = zip(*of_type, strict=True)
        for (first, second), likeness in alike(spellings).items():
            order = likeness, ranks[first], ranks[second]
            yield order, Duplicate(roots[first], roots[second], likeness)


def _stated(project: Project, among: set[int] | None) -> list[Duplicate]:
    same_as = [term.pk for term in project.catalogue.relations if term.same_as]
    stated = project.facts.filter(relation__in=same_as, head__type=F("tail__type"))
    if among is not None:
        stated = stated.filter(Q(head__in=among) | Q(tail__in=among))
    rows = stated.values_list(-F("sources"), "pk", "head", "tail")[:MOST_PAIRS]
    return [Duplicate(head, tail, fact=fact) for _, fact, head, tail in sorted(rows)]


def _as_they_are_now(pairs: list[list[int]]) -> list[Duplicate]:
    known = Entity.objects.filter(KNOWN, pk__in={pk for pair in pairs for pk in pair[:2]})
    roots = dict(known.values_list("pk", Coalesce("root", "pk")))
    return [
        Duplicate(roots[entity], roots[other], Likeness(likeness))
        for entity, other, likeness, _ in pairs
        if entity in roots and other in roots
    ]


def _undecided(project: Project, found: list[Duplicate]) -> list[Duplicate]:
    seen, pairs = kept_apart(project), []
    for pair in found:
        if pair.entity != pair.other and frozenset(pair[:2]) not in seen:
            seen.add(frozenset(pair[:2]))
            pairs.append(pair)
    return pairs
