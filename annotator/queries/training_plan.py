"""What pressing Retrain would do, said beforehand."""

from dataclasses import dataclass

from django.db.models import Count, Q, Sum
from django.db.models.functions import Length

from annotator.models import Evidence, ModelKind, Passage, Project, Split
from annotator.queries.corpus import trainable

# Of the joint extractor's `fast` preset on two cores. Its time grows about as the root of the text.
_USUAL_SECONDS, _USUAL_CHARACTERS = 130, 50_000
_USUAL_BAG_SECONDS = 30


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
    spoken_of = trainable(project).filter(
        Q(answer__isnull=False) | Q(state=Passage.State.IN_REVIEW)
    )
    text = spoken_of.aggregate(
        passages=Count("id"),
        complete=Count("id", filter=Q(complete=True)),
        characters=Sum(Length("text"), default=0),
    )
    evidence = Evidence.objects.filter(document__project=project).aggregate(
        triples=Count("id", filter=Q(passage__split=Split.TRAIN)),
        table_facts=Count("id", filter=Q(passage=None)),
        validation_triples=Count(
            "id", filter=Q(passage__split=Split.VALIDATION, passage__complete=True)
        ),
    )
    last = project.versions.order_by("id").only("project", "created_at").last()
    since = project.verdicts.filter(created_at__gt=last.created_at) if last else project.verdicts
    return Plan(
        passages=text["passages"],
        complete=text["complete"],
        rejections=project.verdicts.filter(accepted=False).count(),
        new_verdicts=since.count(),
        minutes=max(1, round(_seconds(project, text["characters"] * bool(text["complete"])) / 60)),
        **evidence,
    )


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
