"""Which passage an annotator gets next.

This runs on every save. It is SQL because the ORM took longer to build it than all of the
save's statements take to run. It is the same on SQLite and PostgreSQL.
"""

from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from annotator.models import Annotation, Project

_ASSIGNED = """
    SELECT assignment.document_id FROM annotator_assignment assignment
    JOIN annotator_document document ON document.id = assignment.document_id
    WHERE document.project_id = %(project)s
"""
_OWN = f"{_ASSIGNED} AND assignment.user_id = %(user)s"
_NEXT = """
    SELECT passage.id, turn.id FROM annotator_passage passage
    LEFT JOIN annotator_annotation turn
      ON turn.passage_id = passage.id AND turn.annotator_id = %(user)s
    WHERE passage.project_id = %(project)s AND passage.state = 'open'
      AND passage.free_seats > 0 AND passage.last_seated <> %(user)s
      AND (turn.id IS NULL OR turn.state = 'expired')
      AND (passage.held_by_id IS NULL OR passage.held_by_id = %(user)s
           OR passage.held_until < %(now)s)
      AND passage.document_id {documents}
    ORDER BY passage.deferred, passage.free_seats, passage.rank LIMIT 1
"""


class Turn(NamedTuple):
    passage_id: int
    expired_id: int | None  # this person's earlier annotation row, to be used again


def next_turn(project: Project, user: User) -> Turn | None:
    """One's assigned documents, then those put first, then passages that others have begun."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    values = {"project": project.pk, "user": user.pk, "now": now}
    with connection.cursor() as cursor:
        cursor.execute(f"{_OWN} LIMIT 1", values)
        scopes = [f"IN ({_OWN})"] if cursor.fetchone() else []
        for documents in (*scopes, f"NOT IN ({_ASSIGNED})"):
            cursor.execute(_NEXT.format(documents=documents), values)
            if row := cursor.fetchone():
                return Turn(*row)
    return None


def has_work(project: Project, user: User) -> bool:
    claimed = project.annotations.filter(annotator=user, state=Annotation.State.CLAIMED)
    return claimed.exists() or next_turn(project, user) is not None
