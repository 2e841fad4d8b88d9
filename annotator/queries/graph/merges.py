"""What speaks against a merge."""

from django.db.models import Q
from django.db.models.functions import Coalesce

from annotator.models import Edit, Entity, Fact, Project, Ruling
from annotator.queries.claims import claim_between, links_by_id
from annotator.queries.graph.entities import group_of

_SAID_TO_DIFFER = (Edit.Kind.KEEP_APART, Edit.Kind.SPLIT, Edit.Kind.REMOVE_ALIAS)


def kept_apart(project: Project) -> set[frozenset[int]]:
    """Pairs of roots that a person has told apart."""
    ends = Coalesce("entity__root", "entity"), Coalesce("other__root", "other")
    edits = project.edits.filter(kind__in=_SAID_TO_DIFFER, undone=False)
    return set(map(frozenset, edits.values_list(*ends)))


def spoken_of(project: Project) -> set[int]:
    """The roots of a retraction or of a pair that is kept apart. Any others merge harmlessly."""
    ends = Coalesce("head__root", "head"), Coalesce("tail__root", "tail")
    return set().union(
        *kept_apart(project), *project.rulings.filter(holds=False).values_list(*ends)
    )


def goes_against_people(project: Project, root: int, into: int) -> bool:
    if frozenset((root, into)) in kept_apart(project):
        return True
    return bool(lost_by_merging(project, *Entity.objects.filter(pk__in=(root, into))))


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
