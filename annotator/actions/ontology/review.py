"""Verdicts and proposals follow an ontology edit. These run inside `writing`."""

from copy import copy

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotator.actions.ontology.rows import SPANS, in_batches
from annotator.actions.review.verdicts import discard
from annotator.models import Passage, Project, Proposal, Verdict
from annotator.models.sql import update
from annotator.queries.ontology import Impact
from ontology.migration import Migration

_COLUMNS = (*SPANS, "head_type", "relation", "tail_type")


def remove(project: Project, user: User, impact: Impact) -> None:
    """Where two verdicts come to be about one triple, an acceptance stands, or else the first."""
    for proposals in in_batches(Proposal, impact.ids("proposals", "removed")):
        proposals.delete()
    leaving = set(impact.ids("verdicts", "removed"))
    for moved in in_batches(Verdict, impact.ids("verdicts", "moved")):
        standing: dict[object, int] = {}
        nearby = Verdict.objects.filter(passage__in=moved.values("passage"))
        for verdict in nearby.order_by("-accepted", "id"):
            place = _place(_moved(copy(verdict), impact.migration))
            if verdict.pk not in leaving and standing.setdefault(place, verdict.pk) != verdict.pk:
                leaving.add(verdict.pk)
    for verdicts in in_batches(Verdict, sorted(leaving)):
        for verdict in verdicts:
            discard(project, user, verdict)


def move(project: Project, impact: Impact) -> None:
    for verdicts in in_batches(Verdict, impact.ids("verdicts", "moved")):
        for verdict in verdicts:
            update(_moved(verdict, impact.migration), *_COLUMNS)
    passages = set()
    for proposals in in_batches(Proposal, impact.ids("proposals", "moved")):
        for proposal in proposals:
            if _runs_backwards(proposal, impact.migration):
                _turn(proposal, "key")
            update(_moved(proposal, impact.migration), *_COLUMNS, "head_key", "tail_key")
            passages.add(proposal.passage_id)
    for verdicts in in_batches(Verdict, impact.ids("verdicts", "moved")):
        passages.update(verdicts.values_list("passage", flat=True))
    for some in in_batches(Passage, sorted(passages)):
        _tidy(some)


def _tidy(passages: QuerySet[Passage]) -> None:
    """A model proposes a triple once, and one that has a verdict no longer waits."""
    verdicts = {
        _place(verdict): verdict for verdict in Verdict.objects.filter(passage__in=passages)
    }
    seen = set()
    for proposal in Proposal.objects.filter(passage__in=passages).order_by("-score", "id"):
        place = _place(proposal)
        if (place, proposal.version_id) in seen:
            proposal.delete()
        elif proposal.verdict_id is None and place in verdicts:
            proposal.verdict = verdicts[place]
            update(proposal, "verdict")
        seen.add((place, proposal.version_id))


def _moved(row: Verdict | Proposal, migration: Migration) -> Verdict | Proposal:
    if _runs_backwards(row, migration):
        _turn(row, "start", "end", "type_id")
    row.head_type_id = migration.types.get(row.head_type_id, row.head_type_id)
    row.relation_id = migration.relations.get(row.relation_id, row.relation_id)
    row.tail_type_id = migration.types.get(row.tail_type_id, row.tail_type_id)
    return row


def _place(row: Verdict | Proposal) -> object:
    return row.passage_id, row.relation_id, *(getattr(row, column) for column in SPANS)


def _runs_backwards(row: Verdict | Proposal, migration: Migration) -> bool:
    """A symmetric relation runs from the earlier mention to the later one."""
    later_first = (row.tail_start, row.tail_end) < (row.head_start, row.head_end)
    return later_first and row.relation_id in migration.symmetric


def _turn(row: Verdict | Proposal, *parts: str) -> None:
    """Swaps `head_<part>` and `tail_<part>`."""
    for part in parts:
        head, tail = getattr(row, f"head_{part}"), getattr(row, f"tail_{part}")
        setattr(row, f"head_{part}", tail)
        setattr(row, f"tail_{part}", head)
