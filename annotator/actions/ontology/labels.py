"""Annotations and answers follow an ontology edit. These run inside `writing`."""

import json
from collections.abc import Iterable

from annotator.actions.settling import reconcile
from annotator.models import Annotation, Change, Passage, Project
from annotator.models.bulk import execute_each
from annotator.queries.labelling import submitted
from ontology.migration import Migration

_ANSWER = "UPDATE annotator_passage SET answer = %s, revision = revision + 1 WHERE id = %s"
_ANNOTATION = """
    UPDATE annotator_annotation SET labels = %s, first_labels = %s, revision = revision + 1
    WHERE id = %s
"""


def move_turns(project: Project, migration: Migration, ids: list[int]) -> None:
    """With the others of their passages, so that agreement is judged on all of them at once."""
    passages = set(Annotation.objects.filter(pk__in=ids).values_list("passage", flat=True))
    disputed = Passage.objects.filter(pk__in=passages, state=Passage.State.DISPUTED)
    # Not one that a reviewer reopened although its annotators agreed.
    disputes = [passage for passage in disputed if not _unanimous(passage)]
    turns = Annotation.objects.filter(passage__in=passages).order_by("pk")
    kept, rewritten = [], []
    for pk, at, *versions in turns.values_list("pk", "passage", "labels", "first_labels"):
        if (moved := list(map(migration.labels, versions))) != versions:
            kept.append((at, {"annotation": pk, "labels": versions[0]}))
            rewritten.append((*(labels and json.dumps(labels) for labels in moved), pk))
    _keep(project, kept)
    execute_each(_ANNOTATION, rewritten)
    for passage in filter(_unanimous, disputes):
        move_answers(project, migration, [passage.pk])  # it may have kept one while it waited
        passage.refresh_from_db()
        reconcile(project, passage)


def move_answers(project: Project, migration: Migration, ids: list[int]) -> None:
    rows = Passage.objects.filter(pk__in=ids).order_by("pk").values_list("pk", "answer")
    moves = [(pk, old, new) for pk, old in rows if (new := migration.labels(old)) != old]
    _keep(project, ((pk, {"labels": old}) for pk, old, _ in moves))
    execute_each(_ANSWER, [(json.dumps(new), pk) for pk, _, new in moves])


def _keep(project: Project, versions: Iterable[tuple[int, dict[str, object]]]) -> None:
    """In the log, under no name: this is nobody's work."""
    Change.objects.bulk_create(
        Change(project_id=project.pk, action="migrate", passage_id=pk, detail=detail)
        for pk, detail in versions
    )


def _unanimous(passage: Passage) -> bool:
    opinions = list(submitted(passage).values_list("labels", flat=True))
    return all(opinion == opinions[0] for opinion in opinions)
