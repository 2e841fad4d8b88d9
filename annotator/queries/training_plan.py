"""What pressing Retrain would do, said beforehand."""

from dataclasses import dataclass

from django.db.models import Avg
from django.db.models.functions import Length

from annotator.models import ModelKind, Passage, Project, Split
from annotator.queries.tallies import tallies
from annotator.queries.training_limits import MOST_LABELLED

# Of the joint extractor's `fast` preset on two cores. Its time grows about as the root of the text.
_USUAL_SECONDS, _USUAL_CHARACTERS = 130, 50_000
_USUAL_BAG_SECONDS = 30
_ENOUGH_TO_MEASURE = 300  # passages


@dataclass(frozen=True)
class Plan:
    passages: int
    complete: int
    triples: int
    rejections: int
    table_facts: int
    validation_triples: int
    new_verdicts: int
    minutes: int


def plan(project: Project) -> Plan:
    passages, evidence, held_out, verdicts = tallies(
        project, "passages", "evidence", "held-out triples", "verdicts"
    )
    train, in_review = Split.TRAIN, Passage.State.IN_REVIEW
    spoken_of = passages.of(None, train, None, True) + passages.of(in_review, train, None, False)
    complete = passages.of(None, train, True)
    last = project.versions.order_by("id").only("project", "created_at").last()
    since = project.verdicts.filter(created_at__gt=last.created_at) if last else None
    characters = round(min(spoken_of, MOST_LABELLED) * _usual_length(project)) if complete else 0
    return Plan(
        passages=spoken_of,
        complete=complete,
        triples=evidence.of(True) - held_out.total(),
        rejections=verdicts.of(False),
        table_facts=evidence.of(False),
        validation_triples=held_out.of(Split.VALIDATION, True),
        new_verdicts=verdicts.total() if since is None else since.count(),
        minutes=max(1, round(_seconds(project, characters) / 60)),
    )


def _usual_length(project: Project) -> float:
    some = project.passages.filter(state=Passage.State.SETTLED)[:_ENOUGH_TO_MEASURE]
    return float(some.aggregate(mean=Avg(Length("text"), default=0))["mean"])


def _seconds(project: Project, characters: int) -> float:
    """From this site's own last trainings, where it has any."""
    started_over = project.versions.filter(continued_from=None).order_by("id")
    bag, joint = (
        started_over.filter(kind=kind).values_list("seconds", "trained_on").last()
        for kind in (ModelKind.BAG, ModelKind.JOINT)
    )
    seconds, size = (
        (joint[0], joint[1]["characters"]) if joint else (_USUAL_SECONDS, _USUAL_CHARACTERS)
    )
    return float((bag[0] if bag else _USUAL_BAG_SECONDS) + seconds * (characters / size) ** 0.5)
