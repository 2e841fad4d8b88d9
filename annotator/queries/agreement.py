"""Agreement between annotators and their pace, counted on their first submissions."""

from datetime import datetime
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db.models import F

from annotator.models import AgreementSoFar, Annotation, Passage, Project
from annotator.models.bulk import one_moment
from annotator.queries.agreement_sums import READ, AgreementReport, Confusion
from annotator.queries.tallies import tallies, tally

MOST_EXAMPLES = 3

_SUBMITTED = Annotation.State.SUBMITTED


class Caught(NamedTuple):
    """The report, with what would let the next one start from here."""

    report: AgreementReport
    newly_read: int
    until: datetime | None
    basis: Any


class Pace(NamedTuple):
    name: str
    passages: int
    this_week: int
    skipped: int
    median_seconds: float | None


def catch_up(project: Project) -> Caught:
    """From the stored sums, where they still hold and account for every earlier submission."""
    catalogue = project.catalogue
    submitted = project.annotations.filter(state=_SUBMITTED)
    with one_moment():
        counts, rewritten = tallies(project, "annotations", "rewritten submissions")
        names = [[term.pk, term.name] for term in (*catalogue.types, *catalogue.relations)]
        basis = [rewritten.total(), names]
        stored = AgreementSoFar.objects.filter(project=project).first()
        report, after, rows = AgreementReport(), None, submitted
        if stored and stored.basis == basis:
            earlier = AgreementReport.from_json(stored.sums)
            later = submitted.filter(submitted_at__gt=stored.until)
            if earlier.submissions + later.count() == counts.of(_SUBMITTED):
                report, after = earlier, stored.until
                rows = Annotation.objects.filter(
                    passage__in=later.values("passage"), state=_SUBMITTED
                )
        before = report.submissions
        named = rows.annotate(name=F("annotator__username")).order_by("passage")
        report.add(named.values_list(*READ, named=True).iterator(), after, catalogue)
        until = submitted.order_by("submitted_at").values_list("submitted_at", flat=True).last()
    return Caught(report, report.submissions - before, until, basis)


def not_yet_summed(project: Project) -> int:
    summed = AgreementSoFar.objects.filter(project=project).values_list("sums__0", flat=True)
    return tally(project, "annotations").of(_SUBMITTED) - int(summed.first() or 0)


def shown_examples(report: AgreementReport, confusion: Confusion) -> list[int]:
    """Not a passage that is still open, whose labels are secret."""
    passages = Passage.objects.filter(pk__in=report.examples[confusion])
    closed = passages.exclude(state__in=Passage.UNDECIDED).order_by("pk")
    return list(closed.values_list("pk", flat=True)[:MOST_EXAMPLES])


def by_pair(report: AgreementReport) -> list[dict[str, object]]:
    """As scripts get it."""
    return [
        {
            "annotators": pair,
            "passages": found.texts,
            "mention_f1": found.f1("mention"),
            "triple_f1": found.f1("triple"),
            "relation_kappa": found.kappa(),
        }
        for pair, found in report.by_pair().items()
    ]


def pace(project: Project, report: AgreementReport) -> list[Pace]:
    """Time runs from claim to first submission. The median ignores breaks."""
    counts = tally(project, "annotations")
    people = User.objects.filter(pk__in={int(user) for _, user in counts}).order_by("username")
    return [
        Pace(
            name,
            counts.of(_SUBMITTED, pk),
            report.this_week(name),
            counts.of(Annotation.State.SKIPPED, pk),
            report.median_seconds(name),
        )
        for pk, name in people.values_list("pk", "username")
    ]
