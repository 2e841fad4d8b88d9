from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse

from annotator.actions import agreement as actions
from annotator.models import Member, Role
from annotator.queries import agreement as queries
from annotator.queries.agreement_sums import Pair
from annotator.views.base import page, project_view
from extraction.agreement import Agreement
from ontology.models import Term

_MOST_CONFUSIONS = 10


@project_view(Role.REVIEWER)
def agreement(request: HttpRequest, member: Member) -> HttpResponse:
    catalogue = member.project.catalogue
    report = actions.agreement(member.project)
    by_pair = report.by_pair()
    total = Agreement.total(by_pair.values())
    terms: dict[str, Mapping[str, Term]] = {
        "mention": catalogue.types.by_name,
        "triple": catalogue.relations.by_name,
    }
    return page(
        request,
        member,
        "agreement/agreement",
        pairs=[_pair_row(pair, found) for pair, found in by_pair.items()],
        unassisted=[_pair_row(*item) for item in report.unassisted().items()],
        types=[
            (term, counts.predicted + counts.expected, counts.f1)
            for term in catalogue.types
            if any(counts := total.counts("mention", term.name))
        ],
        relations=[
            (term, counts.predicted + counts.expected, counts.f1, total.kappa(term.name))
            for term in catalogue.relations
            if any(counts := total.counts("triple", term.name))
        ],
        confusions=[
            (
                terms[level][one],
                terms[level][other],
                times,
                queries.shown_examples(report, (level, one, other)),
            )
            for (level, one, other), times in report.confusions.most_common(_MOST_CONFUSIONS)
        ],
        paces=queries.pace(member.project, report),
    )


def _pair_row(pair: Pair, found: Agreement) -> dict[str, object]:
    return {
        "names": pair,
        "passages": found.texts,
        "mention_f1": found.f1("mention"),
        "triple_f1": found.f1("triple"),
        "kappa": found.kappa(),
        "shared_pairs": found.shared_pairs.total(),
    }
