"""How a passage gets its answer. These run inside `writing`, on a freshly read passage."""

from typing import Any

from django.contrib.auth.models import User

from annotator.actions.graph import Support, add_evidence, remove_evidence
from annotator.models import Annotation, Passage, Project
from annotator.queries.labelling import submitted
from ontology.labels import Packed

_OUTCOME = ("state", "revision", "answer", "complete", "answer_origin", "settled_by")


def reconcile(project: Project, passage: Passage, changed: Annotation | None = None) -> None:
    """Settle the passage if its annotators agree, and send it to the reviewers if they don't."""
    opinions: list[tuple[Any, bool]] = list(submitted(passage).values_list("labels", "complete"))
    enough = len(opinions) >= project.annotators
    if not enough and passage.state in (Passage.State.OPEN, Passage.State.IN_REVIEW):
        return
    unanimous = enough and all(labels == opinions[0][0] for labels, _ in opinions)
    # Annotators alone never replace what a reviewer decided or a manager imported.
    if unanimous and passage.answer_origin in ("", Passage.Origin.AGREEMENT):
        complete = all(complete for _, complete in opinions)
        settle(project, passage, opinions[0][0], Passage.Origin.AGREEMENT, None, complete=complete)
    elif unanimous and opinions[0][0] == passage.answer:
        move(passage, Passage.State.SETTLED)
    elif not (changed and changed.labels == passage.answer):
        move(passage, Passage.State.DISPUTED)
    else:
        move(passage, Passage.State(passage.state))


def move(passage: Passage, state: Passage.State) -> None:
    """The new revision tells a reviewer who has the passage open that it has changed."""
    passage.state = state
    passage.revision += 1
    passage.save(update_fields=_OUTCOME)


def settle(
    project: Project,
    passage: Passage,
    answer: Packed,
    origin: Passage.Origin,
    user: User | None,
    *,
    complete: bool,
) -> None:
    outdated = []
    if passage.answer is not None:
        outdated = [row.pk for row in passage.evidence.all() if row.verdict_id is None]
    passage.answer, passage.complete = answer, complete
    passage.answer_origin, passage.settled_by = origin, user
    move(passage, Passage.State.SETTLED)
    # New evidence first, so that a fact in both answers keeps its id.
    triples = sorted(passage.answer_labels(project).triples)
    add_evidence(project, [Support(passage, triple) for triple in triples])
    remove_evidence(outdated)
    passage.proposals.filter(verdict=None).delete()
