"""Verdicts on facts as a whole."""

from django.contrib.auth.models import User

from annotator.actions.base import log, writing
from annotator.actions.graph.evidence import remove_evidence
from annotator.actions.graph.filing import Edge, evidence_near, refile, update_standings
from annotator.models import Evidence, Project, Ruling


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


def withdraw_ruling(project: Project, user: User | None, ruling: Ruling) -> None:
    with writing(project):
        for current in project.rulings.filter(pk=ruling.pk):
            remove_evidence(project, current.evidence.all())
            current.delete()
            _follow(project, user, "withdraw_ruling", current)


def _follow(project: Project, user: User | None, action: str, ruling: Ruling) -> None:
    refile(project, evidence_near(ruling))
    update_standings(project, [ruling.claim])
    relation = project.catalogue.relations.by_id[ruling.relation_id].name
    log(project, user, action, head=ruling.head.name, relation=relation, tail=ruling.tail.name)
