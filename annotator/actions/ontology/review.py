"""Verdicts and proposals follow an ontology edit. These run inside `writing`."""

from collections.abc import Collection
from copy import copy

from django.contrib.auth.models import User

from annotator.actions.review.verdicts import discard
from annotator.models import Project, Proposal, Verdict
from annotator.models.sql import update
from ontology.migration import Migration

_SPANS = ("head_start", "head_end", "tail_start", "tail_end")
_COLUMNS = (*_SPANS, "head_type", "relation", "tail_type")


def remove_proposals(ids: list[int]) -> None:
    Proposal.objects.filter(pk__in=ids).delete()


def move_verdicts(project: Project, user: User, migration: Migration, ids: list[int]) -> None:
    """Where two verdicts come to be about one triple, an acceptance stands, or else the first."""
    passages = set(Verdict.objects.filter(pk__in=ids).values_list("passage", flat=True))
    standing: dict[object, Verdict] = {}
    for verdict in Verdict.objects.filter(passage__in=passages).order_by("-accepted", "id"):
        place = _place(_moved(copy(verdict), migration))
        if _types(verdict) in migration.lost_pairs or place in standing:
            discard(project, user, verdict)
        else:
            standing[place] = verdict
    for verdict in standing.values():
        if "moved" in migration.on_triple(*_types(verdict)):
            update(_moved(verdict, migration), *_COLUMNS)
    _tidy(passages)


def move_proposals(migration: Migration, ids: list[int]) -> None:
    proposals = list(Proposal.objects.filter(pk__in=ids))
    for proposal in proposals:
        if _runs_backwards(proposal, migration):
            _turn(proposal, "key")
        update(_moved(proposal, migration), *_COLUMNS, "head_key", "tail_key")
    _tidy({proposal.passage_id for proposal in proposals})


def _tidy(passages: Collection[int]) -> None:
    """A model proposes a triple once, and one that has a verdict no longer waits."""
    verdicts = {
        _place(verdict): verdict for verdict in Verdict.objects.filter(passage__in=passages)
    }
    seen = set()
    for proposal in Proposal.objects.filter(passage__in=passages).order_by("-score", "id"):
        place = _place(proposal)
        if (place, proposal.version_id) in seen:
            proposal.delete()
        elif (verdict := verdicts.get(place)) and (
            proposal.verdict_id is None or verdict.accepted != proposal.upheld
        ):
            verdict.link_proposals()
        seen.add((place, proposal.version_id))


def _moved(row: Verdict | Proposal, migration: Migration) -> Verdict | Proposal:
    if _runs_backwards(row, migration):
        _turn(row, "start", "end", "type_id")
    row.head_type_id = migration.types.get(row.head_type_id, row.head_type_id)
    row.relation_id = migration.relations.get(row.relation_id, row.relation_id)
    row.tail_type_id = migration.types.get(row.tail_type_id, row.tail_type_id)
    return row


def _types(verdict: Verdict) -> tuple[int, int, int]:
    return verdict.head_type_id, verdict.relation_id, verdict.tail_type_id


def _place(row: Verdict | Proposal) -> object:
    return row.passage_id, row.relation_id, *(getattr(row, column) for column in _SPANS)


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
