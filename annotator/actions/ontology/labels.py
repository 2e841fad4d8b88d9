"""Annotations and answers follow an ontology edit. This runs inside `writing`."""

from collections.abc import Iterable

from annotator.actions.ontology.rows import in_batches
from annotator.actions.settling import reconcile
from annotator.models import Annotation, Change, Passage, Project
from annotator.models.sql import update
from annotator.queries.labelling import submitted
from annotator.queries.ontology import Impact


def move(project: Project, impact: Impact) -> None:
    """The log keeps each version as it was, under no name: this is nobody's work."""
    migrated = impact.migration.labels

    def keep(versions: Iterable[tuple[int, dict[str, object]]]) -> None:
        Change.objects.bulk_create(
            Change(project=project, action="migrate", passage_id=pk, detail=detail)
            for pk, detail in versions
        )

    for passages in in_batches(Passage, impact.ids("answers", "moved", "removed")):
        answered = passages.only("answer", "revision")
        keep((passage.pk, {"labels": passage.answer}) for passage in answered)
        for passage in answered:
            passage.answer, passage.revision = migrated(passage.answer), passage.revision + 1
            update(passage, "answer", "revision")

    touched = impact.ids("annotations", "moved", "removed")
    # Not one that a reviewer reopened although its annotators agreed.
    disputes = {
        passage.pk: passage
        for some in in_batches(Annotation, touched)
        for passage in Passage.objects.filter(state=Passage.State.DISPUTED, annotations__in=some)
        if not _unanimous(passage)
    }
    for turns in in_batches(Annotation, touched):
        keep((own.passage_id, {"annotation": own.pk, "labels": own.labels}) for own in turns)
        for own in turns:
            own.labels, own.first_labels = migrated(own.labels), migrated(own.first_labels)
            own.revision += 1
            update(own, "labels", "first_labels", "revision")
    for passage in filter(_unanimous, disputes.values()):
        reconcile(project, passage)


def _unanimous(passage: Passage) -> bool:
    opinions = list(submitted(passage).values_list("labels", flat=True))
    return all(opinion == opinions[0] for opinion in opinions)
