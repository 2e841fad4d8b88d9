from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from django.contrib.auth.models import User
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from annotator.actions.base import log, with_pauses, writing
from annotator.actions.review import Proposed, replace_proposals
from annotator.actions.training import archives
from annotator.models import ModelKind, ModelVersion, Passage, Project
from annotator.queries.claims import claims_of, statement_of
from annotator.queries.corpus import trainable
from extraction.bag.model import BagModel
from extraction.types import Progress, Supported

TOP_UP = 2000  # passages that the joint extractor reads at a time, unless asked for all
PASSAGES_A_BAG = 5  # or one common pair would fill the queue
_PASSAGES_A_TRANSACTION = 200


def predict(
    project: Project,
    user: User | None,
    version: ModelVersion,
    progress: Progress,
    *,
    everything: bool = False,
) -> object:
    """Fill the review queue from one version. Safe to repeat, and it resumes where it stopped."""
    read_by = f"{version.kind}_read"
    unsettled = trainable(project).filter(state__in=Passage.UNDECIDED)
    unread = unsettled.exclude(**{read_by: version.number}).order_by(read_by, "deferred", "rank")
    if version.kind == ModelKind.BAG:
        # A bag holds all that the corpus says of a pair, so any new text means reading it all.
        chosen = unsettled.order_by("id") if everything or unread.exists() else unsettled.none()
    else:
        chosen = unsettled.order_by(read_by, "rank") if everything else unread[:TOP_UP]
    rows = list(chosen.values_list("id", "text"))

    stored = 0
    if rows:
        progress("predicting", 0)
        model = archives.load(version)
        step = len(rows) if version.kind == ModelKind.BAG else _PASSAGES_A_TRANSACTION
        for start in range(0, len(rows), step):
            ids, texts = zip(*rows[start : start + step], strict=True)
            watch = _part_of(progress, start / len(rows), len(ids) / len(rows))
            found = list(zip(ids, _proposals(project, model, texts, watch), strict=True))
            for first in with_pauses(range(0, len(found), _PASSAGES_A_TRANSACTION)):
                batch = dict(found[first : first + _PASSAGES_A_TRANSACTION])
                with writing(project):
                    stored += replace_proposals(project, version, batch)
                    Passage.objects.filter(pk__in=batch).update(**{read_by: version.number})
        log(project, user, "predict", kind=version.kind, number=version.number, proposals=stored)
    summary = _("{model} read {passages} passages and made {proposals} proposals.")
    model_name = ModelKind(version.kind).label
    return format_lazy(summary, model=model_name, passages=len(rows), proposals=stored)


def _proposals(
    project: Project, model: archives.Model, texts: Sequence[str], progress: Progress
) -> Sequence[Sequence[Proposed]]:
    """Of a bag whose fact is new, the best sentence in each of its best few passages."""
    if not isinstance(model, BagModel):
        return model.extract(texts, progress=progress)
    explained = model.explain(texts, progress=progress)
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


def _part_of(progress: Progress, start: float, share: float) -> Progress:
    return lambda stage, done: progress("predicting", start + share * done)
