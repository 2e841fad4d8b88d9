from annotator.actions.base import writing
from annotator.models import AgreementSoFar, Project
from annotator.queries.agreement import catch_up
from annotator.queries.agreement_sums import AgreementReport

_WORTH_STORING = 300  # submissions


def agreement(project: Project) -> AgreementReport:
    """Up to this moment. It stores its sums, so that the next time has less to read."""
    report, newly_read, until, basis = catch_up(project)
    if newly_read >= _WORTH_STORING:
        with writing(project):
            so_far = {"until": until, "basis": basis, "sums": report.as_json()}
            AgreementSoFar.objects.update_or_create(so_far, project=project)
    return report
