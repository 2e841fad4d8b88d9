"""Which passage an annotator gets next. models/sql.py says why this is SQL."""

from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from annotator.models import Annotation, Passage, Project
from annotator.models.sql import rows

_ASSIGNED = """
    SELECT assignment.document_id FROM annotator_assignment assignment
    JOIN annotator_document document ON document.id = assignment.document_id
    WHERE document.project_id = %(project)s
"""
_OWN = f"{_ASSIGNED} AND assignment.user_id = %(user)s"
_TURN = "annotator_annotation WHERE passage_id = passage.id AND annotator_id = %(user)s"
# With a join or an EXISTS for the turn, PostgreSQL may read every passage or every annotation.
_NEXT = f"""
    SELECT passage.*, (SELECT id FROM {_TURN}) AS expired_id,
      (SELECT name FROM annotator_document WHERE id = passage.document_id) AS file_name
    FROM annotator_passage passage
    WHERE passage.project_id = %(project)s AND passage.state = 'open'
      AND passage.free_seats > 0 AND passage.last_seated <> %(user)s
      AND COALESCE((SELECT state FROM {_TURN}), 'expired') = 'expired'
      AND (passage.held_by_id IS NULL OR passage.held_by_id = %(user)s
           OR passage.held_until < %(now)s)
      AND passage.document_id {{documents}}
    ORDER BY passage.deferred, passage.free_seats, passage.priority, passage.rank LIMIT 1
"""
_CLAIMS = "SELECT * FROM annotator_annotation WHERE project_id = %s AND state = 'claimed'"


def next_passage(project: Project, user: User) -> Passage | None:
    """One's assigned documents, then those put first, then passages that others have begun.

    Its `expired_id` is this person's earlier annotation row there, if any, to be used again.
    """
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    values = {"project": project.pk, "user": user.pk, "now": now}
    scopes = [f"IN ({_OWN})"] if rows(f"{_OWN} LIMIT 1", values) else []
    for documents in (*scopes, f"NOT IN ({_ASSIGNED})"):
        for passage in Passage.objects.raw(_NEXT.format(documents=documents), values):
            return passage
    return None


def claims(project: Project) -> list[Annotation]:
    return list(Annotation.objects.raw(_CLAIMS, [project.pk]))


def has_work(project: Project, user: User) -> bool:
    claimed = any(claim.annotator_id == user.pk for claim in claims(project))
    return claimed or next_passage(project, user) is not None
