"""The models' triples enter the queue."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from django.db.models import Q

from annotator.actions.graph.facts import update_standings
from annotator.models import ModelVersion, Passage, Project, Proposal, Split, Verdict
from annotator.models.bulk import insert, values_of
from annotator.queries.claims import claims_of, statement_of
from extraction.calibration import doubt_in, doubt_of
from extraction.types import Prediction, Supported, Triple
from ontology.labels import is_allowed

Proposed = Prediction | Supported


def replace_proposals(
    project: Project,
    version: ModelVersion | None,
    found: Mapping[int, Iterable[Proposed]],
    least: float = 0,
) -> int:
    """On these passages, replace one model's unjudged proposals. Runs inside `writing`.

    What scores below `least` is not proposed, and only shows how unsure the model is.
    """
    catalogue = project.catalogue
    undecided = Passage.objects.filter(pk__in=found, state__in=Passage.UNDECIDED)
    rows = undecided.values_list("id", "text", "split")
    texts = {pk: text for pk, text, split in rows if split == Split.TRAIN}
    same_model = Q(version__kind=version.kind) if version else Q(version=None)
    Proposal.objects.filter(same_model, passage__in=found, verdict=None).delete()
    judged: dict[int, dict[Triple, bool]] = defaultdict(dict)
    for verdict in Verdict.objects.filter(passage__in=found):
        judged[verdict.passage_id][verdict.triple(catalogue)] = verdict.accepted

    blank = values_of(Proposal(project=project, version=version))
    proposals, statements = [], []
    for pk, text in texts.items():
        fresh = _unjudged(found[pk], judged[pk])
        doubt = doubt_in([proposed.score for proposed in fresh])
        for proposed in fresh:
            if proposed.score >= least and is_allowed(proposed.triple, text, catalogue):
                statements.append(statement_of(proposed.triple.fact_in(text), catalogue))
                (head_key, _), _, (tail_key, _) = statements[-1]
                proposals.append(
                    blank
                    | Proposal.columns(proposed.triple, catalogue)
                    | {
                        "passage_id": pk,
                        "head_key": head_key,
                        "tail_key": tail_key,
                        "score": proposed.score,
                        "support": proposed.sentence if isinstance(proposed, Supported) else None,
                        "doubt": doubt * doubt_of(proposed.score),
                    }
                )
    claims = claims_of(project, statements)
    insert(Proposal, (row | {"claim": claim} for row, claim in zip(proposals, claims, strict=True)))
    update_standings(project, claims)
    return len(proposals)


def _unjudged(found: Iterable[Proposed], judged: Mapping[Triple, bool]) -> list[Proposed]:
    """Each once, and none that is an accepted triple again with other boundaries."""
    seen = {triple.place for triple in judged}
    accepted = [triple for triple, yes in judged.items() if yes]
    fresh = []
    for proposed in found:
        head, relation, tail = proposed.triple
        rivals = (triple for triple in accepted if triple.relation == relation)
        is_variant = any(head.overlaps(t.head) and tail.overlaps(t.tail) for t in rivals)
        if proposed.triple.place not in seen and not is_variant:
            seen.add(proposed.triple.place)
            fresh.append(proposed)
    return fresh
