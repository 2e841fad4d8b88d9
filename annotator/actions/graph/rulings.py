"""Verdicts on facts as a whole."""

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError, log, writing
from annotator.actions.graph.evidence import remove_evidence
from annotator.actions.graph.filing import Edge, edges_of, follow_rulings
from annotator.models import Evidence, Fact, Project, Ruling


def rule(project: Project, user: User | None, edge: Edge, *, holds: bool) -> Ruling:
    """An assertion is evidence by itself. A retraction keeps the evidence, and sets it aside."""
    with writing(project):
        claim = edge.claim(project)
        latest = project.rulings.filter(claim=claim).order_by("id").last()
        if latest and latest.holds == holds:
            return latest
        ruling = project.rulings.create(claim=claim, holds=holds, reviewer=user, **edge.columns)
        if holds:
            Evidence.objects.create(ruling=ruling, **edge.columns)
        _follow(project, user, "assert_fact" if holds else "retract_fact", ruling)
        return ruling


def retract(project: Project, user: User | None, fact: Fact) -> Ruling:
    """Under the names that its evidence uses, so that it stays retracted if a merge is undone."""
    with writing(project):
        first = list(Evidence.objects.filter(fact=fact.pk).order_by("id")[:1])
        if not first:
            raise ConflictError(_("This fact is no longer in the graph."))
        return rule(project, user, edges_of(first)[0], holds=False)


def withdraw_ruling(project: Project, user: User | None, ruling: Ruling) -> None:
    with writing(project):
        for current in project.rulings.filter(pk=ruling.pk):
            remove_evidence(project, current.evidence.all())
            current.delete()
            _follow(project, user, "withdraw_ruling", current)


def _follow(project: Project, user: User | None, action: str, ruling: Ruling) -> None:
    follow_rulings(project, [ruling.claim])
    relation = project.catalogue.relations.by_id[ruling.relation_id].name
    log(project, user, action, head=ruling.head.name, relation=relation, tail=ruling.tail.name)
