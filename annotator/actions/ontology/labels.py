"""Annotations and answers follow an ontology edit. This runs inside `writing`."""

import json
from collections.abc import Iterable

from annotator.actions.ontology.rows import in_batches
from annotator.actions.settling import reconcile
from annotator.models import Annotation, Change, Passage, Project
from annotator.models.bulk import execute_each
from annotator.queries.labelling import submitted
from annotator.queries.ontology import Impact

_ANSWER = "UPDATE annotator_passage SET answer = %s, revision = revision + 1 WHERE id = %s"
_ANNOTATION = """
    UPDATE annotator_annotation SET labels = %s, first_labels = %s, revision = revision + 1
    WHERE id = %s
"""


def move(project: Project, impact: Impact) -> None:
    migrated = impact.migration.labels

    for passages in in_batches(Passage, impact.ids("answers", "moved", "removed")):
        answers = list(passages.values_list("pk", "answer"))
        _keep(project, ((pk, {"labels": answer}) for pk, answer in answers))
        execute_each(_ANSWER, [(json.dumps(migrated(answer)), pk) for pk, answer in answers])

    touched = impact.ids("annotations", "moved", "removed")
    # Not one that a reviewer reopened although its annotators agreed.
    disputes = {
        passage.pk: passage
        for some in in_batches(Annotation, touched)
        for passage in Passage.objects.filter(state=Passage.State.DISPUTED, annotations__in=some)
        if not _unanimous(passage)
    }
    for turns in in_batches(Annotation, touched):
        rows = list(turns.values_list("pk", "passage", "labels", "first_labels"))
        _keep(project, ((at, {"annotation": pk, "labels": labels}) for pk, at, labels, _ in rows))
        rewritten = [(*(json.dumps(migrated(own)) for own in row[2:]), row[0]) for row in rows]
        execute_each(_ANNOTATION, rewritten)
    for passage in filter(_unanimous, disputes.values()):
        reconcile(project, passage)


def _keep(project: Project, versions: Iterable[tuple[int, dict[str, object]]]) -> None:
    """In the log, under no name: this is nobody's work."""
    Change.objects.bulk_create(
        Change(project_id=project.pk, action="migrate", passage_id=pk, detail=detail)
        for pk, detail in versions
    )


def _unanimous(passage: Passage) -> bool:
    opinions = list(submitted(passage).values_list("labels", flat=True))
    return all(opinion == opinions[0] for opinion in opinions)
