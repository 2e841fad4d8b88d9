"""Verdicts on facts as a whole."""

from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError, RefusedError, log, writing
from annotator.actions.graph.evidence import linked, remove_evidence
from annotator.actions.graph.facts import Edge
from annotator.actions.graph.filing import edges_of, follow_rulings
from annotator.actions.jobs.catching_up import editing_the_graph
from annotator.models import Evidence, Fact, Project, Ruling
from annotator.models.graph import LONGEST_NAME
from extraction import types
from extraction.text.names import fold
from ontology.labels import check_types


def rule(project: Project, user: User | None, edge: Edge, *, holds: bool) -> Ruling:
    """An assertion is evidence by itself. A retraction keeps the evidence, and sets it aside."""
    with editing_the_graph(project):
        claim = edge.claim(project)
        latest = project.rulings.filter(claim=claim).order_by("id").last()
        if latest and latest.holds == holds:
            return latest
        also = [] if holds else _other_namings(project, claim, edge)
        *twins, ruling = (
            project.rulings.create(claim=claim, holds=holds, reviewer=user, **columns)
            for columns in (*also, edge.columns)
        )
        Ruling.objects.filter(pk__in=[twin.pk for twin in twins]).update(
            created_at=ruling.created_at
        )
        if holds:
            Evidence.objects.create(ruling=ruling, **edge.columns)
        _follow(project, user, "assert_fact" if holds else "retract_fact", ruling)
        return ruling


def rule_on(project: Project, user: User | None, fact: types.Fact, *, holds: bool) -> Ruling:
    """On a fact that is given by its names."""
    with writing(project):
        head, relation, tail = fact
        check_types(head.type, relation, tail.type, project.catalogue)
        if not (fold(head.name) and fold(tail.name)):
            raise RefusedError(_("Type a name of up to %s characters.") % LONGEST_NAME)
        [edge] = linked(project, [fact])
        return rule(project, user, edge, holds=holds)


def retract(project: Project, user: User | None, fact: Fact) -> Ruling:
    with writing(project):
        first = list(Evidence.objects.filter(fact=fact.pk).order_by("id")[:1])
        if not first:
            raise ConflictError(_("This fact is no longer in the graph."))
        return rule(project, user, edges_of(first)[0], holds=False)


def restore(project: Project, user: User | None, retraction: Ruling) -> None:
    """A merge can bring several retractions of one fact together, and all of them go."""
    with writing(project):
        claim = project.rulings.filter(pk=retraction.pk).values("claim")
        for ruling in list(project.rulings.filter(claim__in=claim).order_by("-id")):
            if ruling.holds:
                break
            withdraw_ruling(project, user, ruling)


def withdraw_ruling(project: Project, user: User | None, ruling: Ruling) -> None:
    with writing(project):
        for current in project.rulings.filter(pk=ruling.pk):
            remove_evidence(project, current.evidence.all())
            twins = {"claim": current.claim, "created_at": current.created_at, "holds": False}
            project.rulings.filter(**twins).exclude(pk=current.pk).delete()
            current.delete()
            _follow(project, user, "withdraw_ruling", current)


def _other_namings(project: Project, claim: int, edge: Edge) -> list[dict[str, Any]]:
    """A retraction has a twin for each, so that the fact stays retracted if a merge is undone."""
    evidence = Evidence.objects.filter(fact__in=project.facts.filter(claim=claim))
    namings = (
        evidence.values("head_id", "relation_id", "tail_id")
        .distinct()
        .order_by("head_id", "tail_id")
    )
    return [dict(columns) for columns in namings if columns != edge.columns]


def _follow(project: Project, user: User | None, action: str, ruling: Ruling) -> None:
    follow_rulings(project, [ruling.claim])
    relation = project.catalogue.relations.by_id[ruling.relation_id].name
    log(project, user, action, head=ruling.head.name, relation=relation, tail=ruling.tail.name)
