"""Which fact each piece of evidence counts for. These run inside `writing`."""

from collections.abc import Collection, Sequence

from django.db.models import QuerySet

from annotator.actions.graph.facts import Edge, fact_ids, recount, update_standings
from annotator.models import Evidence, Fact, Project, Proposal, Ruling
from annotator.models.bulk import chunks, execute_each
from annotator.queries.claims import claims_of, links_by_id

_ENDS = "head", "relation", "tail"


def reclaim_rulings(project: Project, rulings: QuerySet[Ruling]) -> None:
    """They may now speak of evidence that has not moved, or no longer do so."""
    ruled = list(rulings)
    claims = [edge.claim(project) for edge in edges_of(ruled)]
    moves = [(claim, ruling.pk) for claim, ruling in zip(claims, ruled, strict=True)]
    execute_each("UPDATE annotator_ruling SET claim = %s WHERE id = %s", moves)
    follow_rulings(project, {*claims, *(ruling.claim for ruling in ruled)})


def reclaim_proposals(project: Project, proposals: QuerySet[Proposal]) -> None:
    columns = "pk", "claim", "head_key", "head_type", "relation", "tail_key", "tail_type"
    found = list(proposals.values_list(*columns))
    claims = claims_of(project, [(row[2:4], row[4], row[5:]) for row in found])
    moves = [(new, pk) for (pk, old, *_), new in zip(found, claims, strict=True) if new != old]
    execute_each("UPDATE annotator_proposal SET claim = %s WHERE id = %s", moves)
    update_standings(project, [claim for claim, _ in moves])


def follow_rulings(project: Project, claims: Collection[int]) -> None:
    """After the rulings on these have changed. Dormant evidence has no claim, so all is tried."""
    if not claims:
        return
    for some in chunks(claims):
        facts = Fact.objects.filter(project=project, claim__in=some)
        refile(project, Evidence.objects.filter(fact__in=facts))
    relations = list(project.catalogue.relations.by_id)
    refile(project, Evidence.objects.filter(fact=None, relation__in=relations))
    update_standings(project, claims)


def edges_of(statements: Sequence[Evidence] | Sequence[Ruling]) -> list[Edge]:
    return _edges([(row.head_id, row.relation_id, row.tail_id) for row in statements])


def _edges(statements: Sequence[Sequence[int]]) -> list[Edge]:
    links = links_by_id({end for head, _, tail in statements for end in (head, tail)})
    return [Edge(links[head], relation, links[tail]) for head, relation, tail in statements]


def refile(project: Project, evidence: QuerySet[Evidence]) -> None:
    """Under the facts that its entities' roots now give."""
    touched = set()
    for some in chunks(list(evidence.values_list("pk", "fact", *_ENDS))):
        moves = []
        facts = fact_ids(project, _edges([row[2:] for row in some]))
        for (pk, earlier, *_), fact in zip(some, facts, strict=True):
            if fact != earlier:
                moves.append((fact, pk))
                touched |= {fact, earlier}
        execute_each("UPDATE annotator_evidence SET fact_id = %s WHERE id = %s", moves)
    recount(project, touched)
