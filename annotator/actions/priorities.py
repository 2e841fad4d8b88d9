"""Labelling in the order of what the model would learn most from."""

from itertools import chain, zip_longest

from annotator.actions.base import writing
from annotator.models import Passage, Project, Split
from annotator.models.sql import execute

_PUT_FIRST = 1500  # passages; the next training chooses again
_FOR_EACH_RESERVED = 3


def reorder(project: Project) -> None:
    """Reserved passages have no doubt to go by. They keep every fourth place, in random order."""
    with writing(project):
        project.passages.filter(priority__lt=0).update(priority=0)
        if not project.informative_labelling:
            return
        ids = project.passages.filter(state=Passage.State.OPEN).values_list("pk", flat=True)
        doubtful = list(ids.filter(doubt__gt=0, split=Split.TRAIN).order_by("-doubt")[:_PUT_FIRST])
        reserved = ids.exclude(split=Split.TRAIN).order_by("digest")
        turns = [doubtful[n::_FOR_EACH_RESERVED] for n in range(_FOR_EACH_RESERVED)]
        rounds = zip_longest(*turns, reserved[: len(doubtful) // _FOR_EACH_RESERVED])
        order = list(filter(None, chain.from_iterable(rounds)))
        for place, pk in enumerate(order, -len(order)):
            execute("UPDATE annotator_passage SET priority = %s WHERE id = %s", [place, pk])
