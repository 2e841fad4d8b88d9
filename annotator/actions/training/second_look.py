"""Settled passages that the joint extractor confidently disputes."""

from typing import Any

from django.contrib.auth.models import User
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from annotator.actions.base import log, writing
from annotator.actions.training import archives
from annotator.models import ModelVersion, Passage, Project, SecondLook
from annotator.queries.corpus import trainable
from annotator.queries.training import examples_of
from extraction.scoring import LOWEST_SCORE, judged
from extraction.types import Example, Prediction, Progress

CONFIDENT = 0.8
_AT_A_TIME = 200


def look_again(
    project: Project, user: User | None, version: ModelVersion, progress: Progress
) -> object:
    """Never the reserved passages: labels that lean towards a model would flatter it."""
    predictor = archives.load(version)
    ids = list(trainable(project).filter(state=Passage.State.SETTLED).values_list("pk", flat=True))
    disputed = 0
    for first in range(0, len(ids), _AT_A_TIME):
        progress("predicting", first / len(ids))
        some = ids[first : first + _AT_A_TIME]
        passages = list(Passage.objects.filter(pk__in=some).only("revision"))
        examples = examples_of(project, some)
        passages = [passage for passage in passages if passage.pk in examples]
        found = predictor.extract([examples[p.pk].text for p in passages], LOWEST_SCORE)
        looks = [
            _look(project, passage, disputes)
            for passage, row in zip(passages, found, strict=True)
            if (disputes := _disputes(examples[passage.pk], row))
        ]
        disputed += _replace(project, passages, looks)
    log(project, user, "second_look", number=version.number, passages=disputed)
    summary = _("Of {passages} settled passages, the model disputes {disputed}.")
    return format_lazy(summary, passages=len(ids), disputed=disputed)


def _disputes(example: Example, found: list[Prediction]) -> list[Any]:
    """What it is sure of and people denied, then what people labelled and it gives no chance."""
    true = {triple.place for triple in example.labels.triples}
    sure = [p for p in sorted(found, key=lambda p: -p.score) if p.score >= CONFIDENT]
    denied = [p for p in judged(example, sure) if p.triple.place not in true]
    unseen = true - {triple.place for triple, _ in found}
    return [
        *((t, score, False) for t, score in denied),
        *((t, 0.0, True) for t in sorted(example.labels.triples) if t.place in unseen),
    ]


def _look(project: Project, passage: Passage, disputes: list[Any]) -> SecondLook:
    return SecondLook(
        project=project,
        passage=passage,
        revision=passage.revision,
        disputes=disputes,
        strength=disputes[0][1],
    )


def _replace(project: Project, passages: list[Passage], looks: list[SecondLook]) -> int:
    """One that a reviewer has dismissed stays so while its labels stay."""
    with writing(project):
        earlier = project.second_looks.filter(passage__in=passages)
        dismissed = set(earlier.filter(dismissed=True).values_list("passage", "revision"))
        remaining = Passage.objects.filter(pk__in=[look.passage_id for look in looks])
        there = set(remaining.values_list("pk", flat=True))
        new = [
            k
            for k in looks
            if k.passage_id in there and (k.passage_id, k.revision) not in dismissed
        ]
        earlier.filter(dismissed=False).delete()
        earlier.filter(passage__in=[look.passage_id for look in new]).delete()
        return len(SecondLook.objects.bulk_create(new))
