"""For a team that cannot review everything: a sample to judge, and the rest as a marked file."""

import random
from collections.abc import Iterator

from django.contrib.auth.models import User
from django.db.models import Max
from django.utils.translation import gettext as _

from annotator.actions.base import RefusedError, log, writing
from annotator.models import Project, Proposal, Sample
from annotator.models.bulk import one_moment
from annotator.models.review import PLACE
from annotator.queries.review.filters import IMPORTED
from annotator.queries.review.queue import count_waiting, waiting
from annotator.queries.review.unreviewed import Estimate, estimate, unreviewed
from extraction.formats import spreadsheet
from extraction.text.sentences import quote

SAMPLE_SIZE = 100

_COLUMNS = (
    *("status", "head", "head_type", "relation", "tail", "tail_type", "score", "model"),
    *("file", "line", "quote", "estimated_precision", "precision_low", "precision_high", "sample"),
)


def draw_sample(project: Project, user: User | None, least: float) -> Sample:
    with one_moment():  # and outside the lock, since this reads the whole queue
        triples = waiting(project).filter(score__gte=least).values(*PLACE).annotate(pk=Max("id"))
        population = list(triples.values_list("pk", flat=True))
        then = Proposal.objects.aggregate(newest_proposal=Max("id"))
        then["all_waiting"] = count_waiting(project)
    if not population:
        raise RefusedError(_("No unreviewed proposal scores that high."))
    drawn = random.sample(population, min(SAMPLE_SIZE, len(population)))
    with writing(project):
        project.proposals.filter(drawn=True).update(drawn=False)
        Proposal.objects.filter(pk__in=drawn).update(drawn=True)
        sizes = {"least": least, "population": len(population), "size": len(drawn)}
        log(project, user, "draw_sample", **sizes)
        return Sample.objects.update_or_create(project=project, defaults=sizes | then)[0]


def export_unreviewed(project: Project, user: User | None) -> Iterator[bytes]:
    found = estimate(project)
    if found is None or not found.is_ready:
        raise RefusedError(_("Draw a sample and have it judged first. The file states its result."))
    log(project, user, "export", format="unreviewed")
    return spreadsheet.write(_COLUMNS, _rows(project, found))


def _rows(project: Project, found: Estimate) -> Iterator[tuple[object, ...]]:
    versions = {
        version.pk: f"{version.kind} v{version.number}" for version in project.versions.all()
    }
    figures = (*(round(share, 2) for share in (found.precision, *found.interval)), found.judged)
    for candidate in unreviewed(project, found.sample.least):
        passage, triple, best = candidate.passage, candidate.triple, candidate.proposals[0]
        head, relation, tail = triple.fact_in(passage.text)
        model = versions[best.version_id] if best.version_id else IMPORTED
        quoted = passage.text[slice(*quote(passage.text, *triple.extent))]
        yield (
            *("UNREVIEWED", *head, relation, *tail, round(best.score, 3), model),
            *(passage.file_name, passage.line, quoted, *figures),
        )
