import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import islice

from django.contrib.auth.models import User
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from annotator.actions.base import log, with_pauses, writing
from annotator.actions.jobs.sharing import Answer, helpers_for, share
from annotator.actions.priorities import reorder
from annotator.actions.review.proposals import Proposed, replace_proposals
from annotator.actions.training import archives
from annotator.actions.training.devices import leaving_a_core
from annotator.actions.training.predictor import Predictor
from annotator.actions.turns import batch_size
from annotator.models import Job, ModelKind, ModelVersion, Passage, Project
from annotator.models.sql import execute
from annotator.queries.claims import claims_of, statement_of
from annotator.queries.corpus import trainable
from extraction.calibration import doubt_in
from extraction.distant.watch import watched
from extraction.types import Progress, Supported, no_progress

TOP_UP = 2000  # passages that the joint extractor reads at a time, unless asked for all
PASSAGES_A_BAG = 5  # or one common pair would fill the queue
# A proposal that is wrong more than three times in four costs a reviewer more than it saves.
WORTH_A_LOOK = 0.25
_STILL_IN_DOUBT = 0.05
PASSAGES_A_CHUNK = 100
_PASSAGES_A_TRANSACTION = 50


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
    workers help a `job` with the joint extractor.
    """
    read_by = f"{version.kind}_read"
    unsettled = trainable(project).filter(state__in=Passage.UNDECIDED)
    unread = unsettled.exclude(**{read_by: version.number})
    unread = unread.order_by("-" * stale_first + read_by, "deferred", "rank")
    if version.kind == ModelKind.BAG:
        # A bag holds all that the corpus says of a pair, so any new text means reading it all.
        chosen = unsettled.order_by("id") if everything or unread.exists() else unsettled.none()
    else:
        chosen = unsettled.order_by(read_by, "rank") if everything else unread[:TOP_UP]
    rows = list(chosen.values_list("id", "text"))

    stored = 0
    if rows:
        progress("predicting", 0)
        if version.kind == ModelKind.BAG:
            predictor = archives.load(version)
            stored = read_passages(
                version, predictor, dict(rows), lambda stage, done: progress("predicting", done)
            )
        else:
            stored = _read_in_chunks(version, [pk for pk, _text in rows], progress, job)
        if version.kind == ModelKind.JOINT:
            reorder(project)
        log(project, user, "predict", kind=version.kind, number=version.number, proposals=stored)
    summary = _("{model} read {passages} passages and made {proposals} proposals.")
    model_name = ModelKind(version.kind).label
    return format_lazy(summary, model=model_name, passages=len(rows), proposals=stored)


def _read_in_chunks(
    version: ModelVersion, ids: Sequence[int], progress: Progress, job: Job | None
) -> int:
    starts, answer = range(0, len(ids), PASSAGES_A_CHUNK), chunk_reader()
    questions = [json.dumps([version.pk, ids[n : n + PASSAGES_A_CHUNK]]).encode() for n in starts]
    watch = partial(progress, "predicting")
    if job and questions[1:] and helpers_for(job):
        return sum(map(int, share(job, "read", questions, answer, watch)))
    return sum(int(answer(question)) for question in watched(questions, watch, every=1))


def chunk_reader() -> Answer:
    """It is asked with a version's id and passages' ids, and answers how many it proposed."""

    @cache
    def loaded(pk: int) -> tuple[ModelVersion, Predictor]:
        version = ModelVersion.objects.select_related("project__ontology").get(pk=pk)
        return version, archives.load(version)

    def answer(question: bytes) -> bytes:
        version_id, ids = json.loads(question)
        texts = dict(Passage.objects.filter(pk__in=ids).values_list("id", "text"))
        with leaving_a_core():
            return b"%d" % read_passages(*loaded(version_id), texts, no_progress)

    return answer


def read_passages(
    version: ModelVersion, predictor: Predictor, texts: Mapping[int, str], progress: Progress
) -> int:
    """By their ids. Returns how many proposals it stored."""
    project, is_joint = version.project, version.kind == ModelKind.JOINT
    least = max(predictor.threshold, WORTH_A_LOOK if version.calibration else 0)
    rows: Sequence[Sequence[Proposed]]
    if is_joint:
        floor = min(least, max(predictor.lowest, _STILL_IN_DOUBT))
        rows = predictor.extract(list(texts.values()), floor, progress)
    else:
        rows = _new_facts(project, predictor, list(texts.values()), least, progress)
    remaining: Iterator[tuple[int, Sequence[Proposed]]] = zip(texts, rows, strict=True)
    stored = 0
    batches = iter(lambda: dict(islice(remaining, batch_size(_PASSAGES_A_TRANSACTION))), {})
    for batch in with_pauses(batches):
        with writing(project):
            stored += replace_proposals(project, version, batch, least)
            Passage.objects.filter(pk__in=batch).update(**{f"{version.kind}_read": version.number})
            for pk, row in batch.items() if is_joint else ():
                doubt = doubt_in([proposed.score for proposed in row])
                execute("UPDATE annotator_passage SET doubt = %s WHERE id = %s", [doubt, pk])
    return stored


def _new_facts(
    project: Project, predictor: Predictor, texts: Sequence[str], least: float, progress: Progress
) -> list[list[Supported]]:
    """Of a bag whose fact is new, the best sentence in each of its best few passages."""
    explained = predictor.supported(texts, least, progress)
    found = [(number, supported) for number, row in enumerate(explained) for supported in row]
    facts = (supported.triple.fact_in(texts[number]) for number, supported in found)
    claims = claims_of(project, [statement_of(fact, project.catalogue) for fact in facts])
    known = set(project.facts.values_list("claim", flat=True))
    bags = defaultdict(list)
    for claim, item in zip(claims, found, strict=True):
        if claim not in known:
            bags[claim].append(item)
    chosen: list[list[Supported]] = [[] for _ in texts]
    for bag in bags.values():
        by_passage: dict[int, Supported] = {}
        for number, supported in sorted(bag, key=lambda item: -item[1].sentence):
            by_passage.setdefault(number, supported)
        for number, supported in islice(by_passage.items(), PASSAGES_A_BAG):
            chosen[number].append(supported)
    return chosen
