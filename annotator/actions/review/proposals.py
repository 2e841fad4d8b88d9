"""The models' triples enter the queue."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from django.db.models import Q

from annotator.actions.graph.facts import update_standings
from annotator.models import ModelVersion, Passage, Project, Proposal, Verdict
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
    rows = Passage.objects.filter(pk__in=found, state__in=Passage.UNDECIDED).only("text", "split")
    texts = {passage.pk: passage.text for passage in rows if not passage.is_for_evaluation}
    same_model = Q(version__kind=version.kind) if version else Q(version=None)
    Proposal.objects.filter(same_model, passage__in=found, verdict=None).delete()
    judged: dict[int, dict[Triple, bool]] = defaultdict(dict)
    for verdict in Verdict.objects.filter(passage__in=found):
        judged[verdict.passage_id][verdict.triple(catalogue)] = verdict.accepted

    proposals, statements = [], []
    for pk, text in texts.items():
        fresh = _unjudged(found[pk], judged[pk])
        doubt = doubt_in([proposed.score for proposed in fresh])
        for proposed in fresh:
            if proposed.score >= least and is_allowed(proposed.triple, text, catalogue):
                statements.append(statement_of(proposed.triple.fact_in(text), catalogue))
                (head_key, _), _, (tail_key, _) = statements[-1]
                proposal = Proposal(
                    project=project,
                    passage_id=pk,
                    version=version,
                    head_key=head_key,
                    tail_key=tail_key,
                    score=proposed.score,
                    support=proposed.sentence if isinstance(proposed, Supported) else None,
                    doubt=doubt * doubt_of(proposed.score),
                    **Proposal.columns(proposed.triple, catalogue),
                )
                proposals.append(proposal)
    claims = claims_of(project, statements)
    for proposal, claim in zip(proposals, claims, strict=True):
        proposal.claim = claim
    Proposal.objects.bulk_create(proposals)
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
