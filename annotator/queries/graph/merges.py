"""What a merge would do to retractions."""

from django.db.models import Q

from annotator.models import Entity, Fact, Project, Ruling
from annotator.queries.claims import claim_between, links_by_id
from annotator.queries.graph.entities import group_of


def lost_by_merging(project: Project, entity: Entity, into: Entity) -> list[Fact]:
    """The facts that would become the same as a retracted one. Both entities are roots."""
    both = (group_of(entity.pk) | group_of(into.pk)).values("pk")
    rulings = list(Ruling.objects.filter(Q(head__in=both) | Q(tail__in=both)).order_by("pk"))
    links = links_by_id({end for ruling in rulings for end in (ruling.head_id, ruling.tail_id)})
    names = {(root.key, root.type_id) for root in (entity, into)}
    latest = {}  # by the claims that would become one
    for ruling in rulings:
        heads, tails = (
            names if links[end].root_name in names else {links[end].root_name}
            for end in (ruling.head_id, ruling.tail_id)
        )
        relation = project.catalogue.relations.by_id[ruling.relation_id]
        claims = frozenset(claim_between(head, relation, tail) for head in heads for tail in tails)
        latest[claims] = ruling.holds
    denied = [claim for claims, holds in latest.items() if not holds for claim in claims]
    return list(project.facts.filter(claim__in=denied).select_related("head", "tail"))
