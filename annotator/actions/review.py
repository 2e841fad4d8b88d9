from collections.abc import Collection, Iterable, Mapping

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError, log, writing
from annotator.actions.graph.evidence import Support, add_evidence, remove_evidence
from annotator.actions.graph.filing import update_standings
from annotator.actions.seats import hold, live_claims, recount_seats
from annotator.actions.settling import move
from annotator.models import ModelVersion, Passage, Project, Proposal, Verdict
from annotator.models.review import span_columns
from annotator.queries.claims import claims_of, statement_of
from annotator.queries.review import next_passage, waiting
from extraction.types import Labels, Prediction, Supported, Triple
from ontology.labels import checked, is_allowed

Proposed = Prediction | Supported


def take_passage(project: Project, user: User, skipped: Collection[int] = ()) -> Passage | None:
    with writing(project):
        live_claims(project)
        passage = next_passage(project, user, skipped)
        hold(user, passage)
        return passage


def judge(
    project: Project, user: User, passage: Passage, triple: Triple, accepted: bool
) -> Verdict:
    """Names the triple and not a proposal, since a new model may replace that at any moment."""
    with writing(project):
        passage.refresh_from_db()
        [triple] = checked(Labels.of([triple]), passage.text, project.catalogue).triples
        if earlier := passage.verdicts.filter(_at(project, triple)).first():
            if (earlier.reviewer_id, earlier.accepted) == (user.pk, accepted):
                return earlier
            raise ConflictError(_("This triple has already been judged."))
        if not waiting(project).filter(_at(project, triple), passage=passage).exists():
            raise ConflictError(_("This triple is no longer waiting for review."))
        return record_verdict(project, user, passage, triple, accepted)


def record_verdict(
    project: Project, user: User | None, passage: Passage, triple: Triple, accepted: bool
) -> Verdict:
    """Runs inside `writing`."""
    columns = Verdict.columns(triple, project.catalogue)
    verdict = project.verdicts.create(passage=passage, accepted=accepted, reviewer=user, **columns)
    passage.proposals.filter(_at(project, triple)).update(verdict=verdict)
    if accepted:
        add_evidence(project, [Support(passage, triple, verdict)])
    if passage.state == Passage.State.OPEN:
        move(passage, Passage.State.IN_REVIEW)
    log(project, user, "accept" if accepted else "reject", passage, **columns)
    return verdict


def withdraw(project: Project, user: User, verdict: Verdict) -> None:
    """The triple waits for review again, and the graph follows."""
    with writing(project):
        passage = Passage.objects.get(pk=verdict.passage_id)
        columns = Verdict.columns(verdict.triple(project.catalogue), project.catalogue)
        remove_evidence(project, passage.evidence.filter(verdict=verdict))
        verdict.delete()
        if passage.state == Passage.State.IN_REVIEW and not passage.verdicts.exists():
            move(passage, Passage.State.OPEN)
            recount_seats(project, Passage.objects.filter(pk=passage.pk))
        hold(user, passage)
        log(project, user, "withdraw_verdict", passage, **columns)


def replace_proposals(
    project: Project, version: ModelVersion | None, found: Mapping[int, Iterable[Proposed]]
) -> int:
    """On these passages, replace one model's unjudged proposals. Runs inside `writing`."""
    catalogue = project.catalogue
    rows = Passage.objects.filter(pk__in=found, state__in=Passage.UNDECIDED).only("text", "split")
    texts = {passage.pk: passage.text for passage in rows if not passage.is_for_evaluation}
    same_model = Q(version__kind=version.kind) if version else Q(version=None)
    Proposal.objects.filter(same_model, passage__in=found, verdict=None).delete()
    verdicts = Verdict.objects.filter(passage__in=found)
    seen = {(verdict.passage_id, verdict.triple(catalogue).place) for verdict in verdicts}
    proposals, statements = [], []
    for pk, text in texts.items():
        for proposed in found[pk]:
            triple = proposed.triple
            if (pk, triple.place) not in seen and is_allowed(triple, text, catalogue):
                seen.add((pk, triple.place))
                statements.append(statement_of(triple.fact_in(text), catalogue))
                columns = Proposal.columns(triple, catalogue) | {
                    "head_key": statements[-1][0][0],
                    "tail_key": statements[-1][2][0],
                    "score": proposed.score,
                    "support": proposed.sentence if isinstance(proposed, Supported) else None,
                }
                proposals.append(
                    Proposal(project=project, passage_id=pk, version=version, **columns)
                )
    for proposal, claim in zip(proposals, claims_of(project, statements), strict=True):
        proposal.claim = claim
    Proposal.objects.bulk_create(proposals)
    update_standings(project, [proposal.claim for proposal in proposals])
    return len(proposals)


def _at(project: Project, triple: Triple) -> Q:
    relation = project.catalogue.relations.by_name[triple.relation]
    return Q(relation=relation, **span_columns(triple))
