"""Every test's project ends with this check, so any write that the triggers miss is caught."""

from annotator.models import Evidence, Project
from annotator.models.review import PLACE
from annotator.queries.review.queue import waiting
from annotator.queries.status import Status, status
from annotator.queries.training_plan import plan


def check_tallies():
    for project in Project.objects.all():
        passages, verdicts = project.passages, project.verdicts
        assert status(project) == Status(
            passages=passages.count(),
            reserved=passages.exclude(split="train").count(),
            unlabelled=passages.filter(state="open").count(),
            disputed=passages.filter(state="disputed").count(),
            settled=passages.filter(state="settled").count(),
            settled_triples=Evidence.objects.filter(passage__project=project, verdict=None).count(),
            proposals_pending=len(set(waiting(project).values_list(*PLACE))),
            accepted=verdicts.filter(accepted=True).count(),
            rejected=verdicts.filter(accepted=False).count(),
            facts=project.facts.count(),
        )
        evidence, planned = Evidence.objects.filter(passage__project=project), plan(project)
        assert (planned.triples, planned.validation_triples) == (
            evidence.filter(passage__split="train").count(),
            evidence.filter(passage__split="validation", passage__complete=True).count(),
        )
