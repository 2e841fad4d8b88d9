"""Filling the review queue: which passages a model reads, who reads them, and what is stored."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import islice

import msgspec
from django.contrib.auth.models import User
from django.db.models import Q
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from annotator.actions.base import log, writing
from annotator.actions.jobs.sharing import Answer, helpers_for, share
from annotator.actions.priorities import reorder
from annotator.actions.review.proposals import Proposed, replace_proposals
from annotator.actions.training import archives, new_facts
from annotator.actions.training.devices import leaving_a_core
from annotator.actions.training.predictor import Predictor
from annotator.actions.turns import batch_size
from annotator.models import Job, ModelKind, ModelVersion, Passage, Project
from annotator.models.bulk import chunks, execute_each
from annotator.queries.corpus import trainable
from extraction.bag.settings import PRESETS
from extraction.calibration import doubt_in
from extraction.distant.watch import Watch, as_progress, part, unwatched
from extraction.types import Progress

# Passages that a model reads at a time. The bag model forms its bags over that many.
TOP_UP = {ModelKind.JOINT: 2000, ModelKind.BAG: 10_000}
PASSAGES_A_CHUNK = {ModelKind.JOINT: 200, ModelKind.BAG: 1000}
_STILL_IN_DOUBT = 0.05
_PASSAGES_A_TRANSACTION = {ModelKind.JOINT: 50, ModelKind.BAG: 250}  # which proposes on few


def predict(
    project: Project,
    user: User | None,
    version: ModelVersion,
    progress: Progress,
    *,
    everything: bool = False,
    stale_first: bool = False,
    job: Job | None = None,
) -> object:
    """Fill the review queue from one version. Safe to repeat, and it resumes where it stopped.

    Unseen passages go first, or with `stale_first` those that another version has read. Idle
    workers help a `job`.
    """
    kind = ModelKind(version.kind)
    ids = _to_read(project, version, everything, stale_first)
    if not ids:
        nothing = _("{model} has nothing new to read. Import more text for more proposals.")
        return format_lazy(nothing, model=kind.label)
    stored, size = 0, TOP_UP[kind]
    for first in range(0, len(ids), size):
        some = ids[first : first + size]
        shares = first / len(ids), (first + len(some)) / len(ids)
        stored += _read(version, some, part(partial(progress, "predicting"), *shares), job)
    if kind == ModelKind.JOINT:
        reorder(project)
    log(project, user, "predict", kind=version.kind, number=version.number, proposals=stored)
    summary = _("{model} read {passages} passages and made {proposals} proposals.")
    return format_lazy(summary, model=kind.label, passages=len(ids), proposals=stored)


def _to_read(
    project: Project, version: ModelVersion, everything: bool, stale_first: bool
) -> list[int]:
    read_by, most = f"{version.kind}_read", TOP_UP[ModelKind(version.kind)]
    unsettled = trainable(project).filter(state__in=Passage.UNDECIDED).values_list("id", flat=True)
    if everything:
        return list(unsettled.order_by(read_by, "rank").iterator())
    has_read = Q(**{read_by: version.number})
    unread = unsettled.exclude(has_read).order_by("-" * stale_first + read_by, "deferred", "rank")
    ids = list(unread[:most])
    if version.kind == ModelKind.BAG and 0 < len(ids) < most:
        # A bag holds all that the text says of a pair, so new text is read together with the old.
        ids += unsettled.filter(has_read).order_by("-id")[: most - len(ids)]
    return ids


def _read(version: ModelVersion, ids: Sequence[int], watch: Watch, job: Job | None) -> int:
    """Returns how many proposals it stored."""
    size = PASSAGES_A_CHUNK[ModelKind(version.kind)]
    if version.kind == ModelKind.JOINT:
        return sum(map(int, _answers(version, ids, size, watch, job)))
    if PRESETS[version.preset].bag == "mean":  # which cannot be joined from its parts
        size = len(ids)
    answers = _answers(version, sorted(ids), size, part(watch, 0, 0.9), job)
    parts = (msgspec.json.decode(answer, type=list[new_facts.Finding]) for answer in answers)
    found: dict[int, list[Proposed]] = {pk: [] for pk in ids}
    for finding in new_facts.best_of(finding for some in parts for finding in some):
        found[finding.passage].append(finding.supported)
    return _store(version, archives.load(version), found, part(watch, 0.9, 1))


def _answers(
    version: ModelVersion, ids: Sequence[int], size: int, watch: Watch, job: Job | None
) -> Iterator[bytes]:
    starts = range(0, len(ids), size)
    questions = [msgspec.json.encode([version.pk, ids[first : first + size]]) for first in starts]
    if job and questions[1:] and helpers_for(job):
        yield from share(job, "read", questions, chunk_reader(), watch)
        return
    for number, question in enumerate(questions):
        own = part(watch, number / len(questions), (number + 1) / len(questions))
        yield _answer(version, question, own)


def chunk_reader() -> Answer:
    """For any worker. It is asked with a version's id and passages' ids."""
    version_of = cache(ModelVersion.objects.select_related("project__ontology").get)

    def answer(question: bytes) -> bytes:
        return _answer(version_of(pk=msgspec.json.decode(question)[0]), question, unwatched)

    return answer


def _answer(version: ModelVersion, question: bytes, watch: Watch) -> bytes:
    """The joint extractor stores its proposals, and counts them. The bag model's are joined."""
    progress = as_progress(watch)
    predictor, texts = archives.load(version), dict[int, str]()
    for some in chunks(msgspec.json.decode(question)[1]):
        texts.update(Passage.objects.filter(pk__in=some).values_list("id", "text"))
    with leaving_a_core():
        if version.kind == ModelKind.BAG:
            return msgspec.json.encode(new_facts.find(version.project, predictor, texts, progress))
        floor = min(predictor.worth_proposing, max(predictor.lowest, _STILL_IN_DOUBT))
        rows = predictor.extract(list(texts.values()), floor, progress)
    return b"%d" % _store(version, predictor, dict(zip(texts, rows, strict=True)))


def _store(
    version: ModelVersion,
    predictor: Predictor,
    found: Mapping[int, Sequence[Proposed]],
    watch: Watch = unwatched,
) -> int:
    project, remaining, stored, done = version.project, iter(found.items()), 0, 0
    usual = _PASSAGES_A_TRANSACTION[ModelKind(version.kind)]
    while batch := dict(islice(remaining, batch_size(usual))):
        with writing(project):
            stored += replace_proposals(project, version, batch, predictor.worth_proposing)
            Passage.objects.filter(pk__in=batch).update(**{f"{version.kind}_read": version.number})
            if version.kind == ModelKind.JOINT:
                doubts = [(doubt_in([p.score for p in row]), pk) for pk, row in batch.items()]
                execute_each("UPDATE annotator_passage SET doubt = %s WHERE id = %s", doubts)
        done += len(batch)
        watch(done / len(found))
    return stored
