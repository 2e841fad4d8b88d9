from django.http import HttpRequest, HttpResponse

from annotator.models import Member, Role
from annotator.queries.graph.choice import EVERYTHING
from annotator.queries.graph.facts import first_evidence
from annotator.views.base import page, page_of, project_view
from annotator.views.quotes import quoted


@project_view(Role.REVIEWER)
def graph(request: HttpRequest, member: Member) -> HttpResponse:
    search = request.GET.get("q", "").replace("\0", "")[:200]
    listed = page_of(request, member.project.facts.order_by("-id"))
    types, relations = (
        member.project.catalogue.types.by_id,
        member.project.catalogue.relations.by_id,
    )
    rows = [
        {
            "fact": fact,
            "head_type": types[fact.head.type_id],
            "relation": relations[fact.relation_id],
            "tail_type": types[fact.tail.type_id],
            "evidence": evidence,
            "quote": quoted(evidence),
        }
        for evidence in first_evidence(member.project, list(listed), EVERYTHING)
        if (fact := evidence.fact)
    ]
    return page(request, member, "graph/graph", page=listed, rows=rows, search=search)
