"""How a passage gets its answer. These run inside `writing`, on a freshly read passage."""

from typing import Any

from django.contrib.auth.models import User

from annotator.actions.graph.evidence import Support, add_evidence, remove_evidence
from annotator.models import Annotation, Passage, Project, Role
from annotator.models.sql import execute, update
from extraction.types import Mention, Triple
from ontology.labels import Packed

_OUTCOME = ("state", "revision", "answer", "complete", "edition", "answer_origin", "settled_by")
_TURNS = "SELECT * FROM annotator_annotation WHERE passage_id = %s"
_END_CLAIMS = """
    UPDATE annotator_annotation SET state = 'expired' WHERE passage_id = %s AND state = 'claimed'
"""
_DROP_UNJUDGED = """
    DELETE FROM annotator_proposal WHERE passage_id = %s AND verdict_id IS NULL AND NOT drawn
"""


def reconcile(project: Project, passage: Passage, changed: Annotation | None = None) -> None:
    """Settle the passage if its annotators agree, and send it to the reviewers if they don't."""
    turns = list(Annotation.objects.raw(_TURNS, [passage.pk]))
    opinions = [turn for turn in turns if turn.state == Annotation.State.SUBMITTED]
    enough = len(opinions) >= project.annotators
    if not enough and passage.state in Passage.UNDECIDED:
        if passage.state == Passage.State.OPEN and _stranded(project, passage, turns):
            move(passage, Passage.State.DISPUTED)
        return
    first: Any = opinions[0].labels if opinions else None
    unanimous = enough and all(opinion.labels == first for opinion in opinions)
    # Annotators alone never replace what a reviewer decided or a manager imported.
    if unanimous and passage.answer_origin in ("", Passage.Origin.AGREEMENT):
        complete = all(opinion.complete for opinion in opinions)
        origin, edition = Passage.Origin.AGREEMENT, min(opinion.edition for opinion in opinions)
        settle(project, passage, first, origin, None, complete=complete, edition=edition)
    elif unanimous and first == passage.answer:
        move(passage, Passage.State.SETTLED)
    elif not (changed and changed.labels == passage.answer):
        move(passage, Passage.State.DISPUTED)
    else:
        move(passage, Passage.State(passage.state))


def _stranded(project: Project, passage: Passage, turns: list[Annotation]) -> bool:
    """Whether it was skipped, and no annotator is left who could make up the number."""
    states = {turn.state for turn in turns}
    if Annotation.State.SKIPPED not in states or Annotation.State.CLAIMED in states:
        return False
    team = passage.document.assignments.all() or project.members.filter(role=Role.ANNOTATOR)
    done = {turn.annotator_id for turn in turns if turn.state != Annotation.State.EXPIRED}
    return all(person.user_id in done for person in team)


def move(passage: Passage, state: Passage.State) -> None:
    """The new revision tells a reviewer who has the passage open that it has changed."""
    if passage.state == Passage.State.OPEN:
        # From here on its annotations may be shown, so no later one can count as blind.
        execute(_END_CLAIMS, [passage.pk])
    passage.state = state
    passage.revision += 1
    update(passage, *_OUTCOME)


def settle(
    project: Project,
    passage: Passage,
    answer: Packed,
    origin: Passage.Origin,
    user: User | None,
    *,
    complete: bool,
    edition: int | None = None,
) -> None:
    """It is complete for that `edition` of the ontology, by default the present one."""
    passage.edition = project.catalogue.edition if edition is None else edition
    # What stays keeps its row, and with it any link that someone has moved.
    stored = stored_triples(project, passage) if passage.answer is not None else {}
    passage.answer, passage.complete = answer, complete
    passage.answer_origin, passage.settled_by = origin, user
    move(passage, Passage.State.SETTLED)
    follow_answer(project, passage, stored)
    execute(_DROP_UNJUDGED, [passage.pk])


def follow_answer(project: Project, passage: Passage, stored: dict[Triple, int]) -> None:
    # New evidence first, so that a fact in both answers keeps its id.
    triples = passage.answer_labels(project).triples
    add_evidence(project, [Support(passage, triple) for triple in sorted(triples - set(stored))])
    if outdated := [pk for triple, pk in stored.items() if triple not in triples]:
        remove_evidence(project, passage.evidence.filter(pk__in=outdated))


def stored_triples(project: Project, passage: Passage) -> dict[Triple, int]:
    """The answer's, with the ids of their evidence."""
    types, relations = project.catalogue.types.by_id, project.catalogue.relations.by_id
    return {
        Triple(
            Mention(row.head_start, row.head_end, types[row.head.type_id].name),
            relations[row.relation_id].name,
            Mention(row.tail_start, row.tail_end, types[row.tail.type_id].name),
        ): row.pk
        for row in passage.evidence.filter(verdict=None).select_related("head", "tail")
    }
