"""Verdicts that have been given, and the pace at which they came."""

from collections import defaultdict
from datetime import timedelta
from itertools import pairwise
from typing import NamedTuple

from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404

from annotator.models import Project, Ruling, SecondLook, Verdict
from annotator.queries.tallies import tally

ASSUMED_SECONDS = 6  # a verdict, until the project's own pace is known
_ENOUGH_VERDICTS = 20
_RECENT_VERDICTS = 500
_BREAK = timedelta(minutes=5)


class Pace(NamedTuple):
    seconds: float  # a verdict
    measured: bool


def access_verdict(project: Project, verdict_id: int) -> Verdict:
    return get_object_or_404(project.verdicts.select_related("passage"), pk=verdict_id)


def access_ruling(project: Project, ruling_id: int) -> Ruling:
    return get_object_or_404(project.rulings, pk=ruling_id)


def access_second_look(project: Project, look_id: int) -> SecondLook:
    return get_object_or_404(project.second_looks, pk=look_id)


def verdicts(project: Project) -> QuerySet[Verdict]:
    return project.verdicts.select_related("passage__document", "reviewer").order_by("-id")


def rulings(project: Project) -> QuerySet[Ruling]:
    return project.rulings.select_related("head", "tail", "reviewer").order_by("-id")


def second_looks(project: Project) -> QuerySet[SecondLook]:
    current = project.second_looks.filter(dismissed=False, revision=F("passage__revision"))
    return current.select_related("passage__document").order_by("-strength", "id")


def accepted_by_version(project: Project) -> dict[int, tuple[int, int]]:
    """For each version's id: how many of its proposals were accepted, and how many judged."""
    judged = tally(project, "judged proposals")
    return {int(version): (judged.of(version, True), judged.of(version)) for version, _ in judged}


def pace(project: Project) -> Pace:
    """The time between one person's recent verdicts, without breaks."""
    latest = list(project.verdicts.order_by("-id").values_list("id", flat=True)[:_RECENT_VERDICTS])
    recent = Verdict.objects.filter(pk__in=latest, proposals__isnull=False).exclude(reviewer=None)
    times = defaultdict(list)
    for reviewer, moment, _ in sorted(set(recent.values_list("reviewer", "created_at", "id"))):
        times[reviewer].append(moment)
    gaps = [b - a for own in times.values() for a, b in pairwise(own) if b - a < _BREAK]
    if len(gaps) < _ENOUGH_VERDICTS:
        return Pace(ASSUMED_SECONDS, measured=False)
    return Pace(sum(gaps, timedelta()).total_seconds() / len(gaps), measured=True)
