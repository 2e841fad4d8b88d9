"""How much work a migration affects. In a large project a job counts it."""

from datetime import datetime
from typing import Any

import msgspec
from django.db.models import F, Max, QuerySet
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotator.models import Annotation, Change, Evidence, Job, Passage, Project
from annotator.models.corpus import digest_of
from annotator.queries.claims import claim_between, links_by_id
from annotator.queries.graph.facts import retractions
from annotator.queries.ontology.work import Effects, Work, rows_of
from annotator.queries.paging import FEW, Listing, is_few
from extraction.types import Progress, no_progress
from ontology.migration import Effect, Migration

_LARGEST: tuple[Work, ...] = "answers", "entities", "evidence", "proposals"
_ROWS_A_REPORT = 20_000


class Survey(msgspec.Struct):
    counts: dict[Work, dict[Effect, int]] = {}
    used_types: set[int] = set()
    used_relations: set[int] = set()
    # As it began: each table's greatest id, and the change log's.
    newest: dict[Work, int] = {}
    last_change: int = 0
    made_at: datetime | None = None  # if by a job

    def add(self, work: Work, effect: Effect, count: int = 1) -> None:
        own = self.counts.setdefault(work, {})
        own[effect] = own.get(effect, 0) + count


def is_small(project: Project) -> bool:
    rows = rows_of(project)
    return all(is_few(rows[work]) for work in _LARGEST)


def survey(project: Project, migration: Migration, progress: Progress = no_progress) -> Survey:
    effects, tables = Effects(migration), rows_of(project)
    found = Survey({}, effects.used_types, effects.used_relations)
    for done, (work, rows) in enumerate(tables.items() if migration.narrows else ()):
        for number, (_, own) in enumerate(effects.on(work, rows)):
            if number % _ROWS_A_REPORT == 0:
                progress("counting", done / len(tables))
            for effect in own:
                found.add(work, effect)
    if loops := _facts_of_one_entity(project, migration.refiled):
        found.add("facts", "refiled", loops)
    return found


def survey_to_keep(project: Project, migration: Migration, progress: Progress) -> Survey:
    newest = {work: _newest(rows) for work, rows in rows_of(project).items()}
    last_change, began = _newest(Change.objects.all()), timezone.now()
    found = survey(project, migration, progress)
    return msgspec.structs.replace(found, newest=newest, last_change=last_change, made_at=began)


def access_survey(project: Project, job_id: int) -> Job:
    return get_object_or_404(project.jobs, pk=job_id, kind=Job.Kind.SURVEY)


def subject_of(project: Project, migration: Migration) -> str:
    """What a survey is of."""
    return f"{project.ontology.revision}-{digest_of(str(migration.as_json())):x}"


def surveys_of(project: Project, migration: Migration) -> QuerySet[Job]:
    return project.jobs.filter(
        kind=Job.Kind.SURVEY, options__subject=subject_of(project, migration)
    )


def kept_survey(project: Project, migration: Migration) -> Survey | None:
    """With any kind of effect that work since then has added. None if there is much of that."""
    job = surveys_of(project, migration).filter(state=Job.State.DONE).order_by("id").last()
    if job is None:
        return None
    found, effects = msgspec.convert(job.found[0], Survey), Effects(migration)
    if (since := _written_since(project, found)) is None:
        return None
    later = Survey()
    for work, rows in since.items():
        for _, own in effects.on(work, rows):
            for effect in own.difference(found.counts.get(work, ())):
                later.add(work, effect)
    for work, counts in later.counts.items():
        found.counts[work] = found.counts.get(work, {}) | counts
    found.used_types |= effects.used_types
    found.used_relations |= effects.used_relations
    return found


def _written_since(project: Project, found: Survey) -> dict[Work, QuerySet[Any]] | None:
    """But for proposals, which are nobody's work."""

    def ids(rows: QuerySet[Any], column: str = "pk") -> list[int]:
        return list(rows.values_list(column, flat=True)[: FEW + 1])

    touched = ids(project.changes.filter(pk__gt=found.last_change), "passage")
    rewritten = {
        "answers": ids(Passage.objects.filter(pk__in=touched)),
        "annotations": ids(Annotation.objects.filter(passage__in=touched)),
    }
    since: dict[Work, QuerySet[Any]] = {}
    for work, rows in rows_of(project).items():
        if work == "proposals":
            continue
        new = ids(rows.model.objects.filter(pk__gt=found.newest[work])) + rewritten.get(work, [])
        if max(len(new), len(touched)) > FEW:
            return None
        listing = Listing(rows, rows)
        since[work] = listing.picked(listing.passing(new))
    return since


def _newest(rows: QuerySet[Any]) -> int:
    return int(rows.model.objects.aggregate(newest=Max("pk"))["newest"] or 0)


def _facts_of_one_entity(project: Project, relations: set[int]) -> int:
    """Those in the graph, or those that only "same as" keeps out of it."""
    terms = project.catalogue.relations.by_id
    same_as = {pk for pk in relations if terms[pk].same_as}
    roots: Exact[Any] = Exact(Coalesce("head__root", "head"), Coalesce("tail__root", "tail"))
    dormant = Evidence.objects.filter(roots, fact=None, relation__in=same_as)
    kept_out = set(dormant.values_list("head", "relation"))
    names = {pk: link.root_name for pk, link in links_by_id({pk for pk, _ in kept_out}).items()}
    claims = {claim_between(names[pk], terms[relation], names[pk]) for pk, relation in kept_out}
    claims -= set(retractions(project).filter(relation__in=same_as).values_list("claim", flat=True))
    loops = project.facts.filter(relation__in=relations - same_as, head=F("tail"))
    return len(claims) + loops.count()
