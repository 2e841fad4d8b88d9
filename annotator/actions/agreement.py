from contextlib import suppress

from annotator.actions.base import ConflictError, writing
from annotator.models import AgreementSoFar, Project
from annotator.queries.agreement import catch_up, not_yet_summed
from annotator.queries.agreement_sums import AgreementReport

_WORTH_STORING = 300  # submissions
_TOO_MANY_FOR_A_PAGE = 30_000


def agreement(project: Project) -> AgreementReport:
    """Up to this moment. It stores its sums, so that the next time has less to read."""
    report, newly_read, until, basis = catch_up(project)
    if newly_read >= _WORTH_STORING:
        with suppress(ConflictError), writing(project):
            so_far = {"until": until, "basis": basis, "sums": report.as_json()}
            AgreementSoFar.objects.update_or_create(so_far, project=project)
    return report


def sum_ahead(project: Project) -> None:
    """After a large import or a restore, so that whoever first opens the page does not wait."""
    if not_yet_summed(project) > _TOO_MANY_FOR_A_PAGE:
        agreement(project)
