"""Counts that the database keeps for each project, so that no page counts a million rows."""

from typing import NamedTuple

from django.db import models

from annotator.models.review import Proposal


class Tally(models.Model):
    """Only `triggers.py` writes here. So no action, bulk or not, can forget to."""

    pk = models.CompositePrimaryKey("project_id", "name", "key")
    project_id = models.BigIntegerField()
    name = models.TextField()
    key = models.TextField()
    total = models.BigIntegerField()


class Counted(NamedTuple):
    """In the SQL, `{r}` is a row of the table."""

    table: str
    columns: str  # all that the SQL below reads
    by: tuple[str, ...]  # none may be null, or hold a space
    where: str = "1 = 1"
    amount: str = "1"
    project: str = "{r}.project_id"
    only_departures: bool = False  # counts each time that such a row is changed or deleted
    moves: str = ""  # another tally, whose rows this one's carry from key to key


def _bit(condition: str) -> str:
    return f"CASE WHEN {condition} THEN 1 ELSE 0 END"


def _of_its_passage(column: str) -> str:
    return (
        f"(SELECT {column} FROM annotator_passage WHERE id = {{r}}.passage_id AND split <> 'train')"
    )


COUNTED = {
    "passages": Counted(
        "passage",
        "project_id state split complete answer",
        ("{r}.state", "{r}.split", _bit("{r}.complete"), _bit("{r}.answer IS NOT NULL")),
    ),
    "waiting": Counted(
        "passage",
        "project_id state last_seated waiting",
        ("'all'",),
        where="""{r}.waiting > 0
            AND ({r}.state = 'in_review' OR {r}.state = 'open' AND {r}.last_seated = 0)""",
        amount="{r}.waiting",
    ),
    "annotations": Counted(
        "annotation",
        "project_id annotator_id state",
        ("{r}.state", "{r}.annotator_id"),
        where="{r}.state IN ('submitted', 'skipped')",
    ),
    "rewritten submissions": Counted(
        "annotation",
        "project_id id state first_labels assisted submitted_at",
        ("'all'",),
        where="{r}.state = 'submitted'",
        only_departures=True,
    ),
    "verdicts": Counted("verdict", "project_id accepted", (_bit("{r}.accepted"),)),
    "judged proposals": Counted(
        "proposal",
        "project_id version_id verdict_id upheld",
        ("COALESCE({r}.version_id, 0)", _bit("{r}.upheld")),
        where="{r}.verdict_id IS NOT NULL",
    ),
    "evidence": Counted(
        "evidence",
        "document_id passage_id verdict_id",
        (_bit("{r}.passage_id IS NOT NULL"), _bit("{r}.verdict_id IS NOT NULL")),
        project="(SELECT project_id FROM annotator_document WHERE id = {r}.document_id)",
    ),
    "held-out triples": Counted(
        "evidence",
        "passage_id",
        (_of_its_passage("split"), _of_its_passage(_bit("complete"))),
        project=_of_its_passage("project_id"),
    ),
    "held-out passages": Counted(
        "passage",
        "project_id id split complete",
        ("{r}.split", _bit("{r}.complete")),
        where="{r}.split <> 'train'",
        amount="(SELECT count(*) FROM annotator_evidence WHERE passage_id = {r}.id)",
        moves="held-out triples",
    ),
    "facts": Counted("fact", "project_id relation_id", ("{r}.relation_id",)),
    "documents": Counted(
        "passage",
        "project_id document_id state",
        ("{r}.document_id", _bit("{r}.state = 'settled'")),
    ),
    "entities": Counted(
        "entity",
        "project_id type_id degree listed root_id",
        ("{r}.type_id", _bit("{r}.degree > 0")),
        where="({r}.degree > 0 OR {r}.listed) AND {r}.root_id IS NULL",
    ),
    "changes": Counted(
        "change", "project_id action user_id", ("{r}.action", "COALESCE({r}.user_id, 0)")
    ),
}

# `Passage.waiting` follows its proposals. A triple counts once, however many models proposed it.
WAITING_COLUMNS = (
    "passage_id head_start head_end relation_id tail_start tail_end verdict_id standing"
)
WAITING = f"""(
    SELECT count(DISTINCT head_start || ' ' || head_end || ' ' || relation_id
                          || ' ' || tail_start || ' ' || tail_end)
    FROM annotator_proposal WHERE passage_id = annotator_passage.id
    AND verdict_id IS NULL AND standing <> {Proposal.Standing.DENIED}
)"""
