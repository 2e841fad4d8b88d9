from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse

from annotator.actions import exports
from annotator.models import Member, Role
from annotator.queries.graph import facts
from annotator.views.base import download, page, page_of, project_view
from annotator.views.quotes import quoted


@project_view(Role.REVIEWER)
def graph(request: HttpRequest, member: Member) -> HttpResponse:
    search = request.GET.get("q", "").replace("\0", "")[:200]
    listed = page_of(request, facts(member.project, search))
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
        for fact in listed
        for evidence in fact.first_evidence
    ]
    return page(request, member, "graph/graph", page=listed, rows=rows, search=search)


@project_view(Role.MANAGER)
def export(request: HttpRequest, member: Member, name: str) -> StreamingHttpResponse:
    if name not in exports.FORMATS:
        raise Http404
    content = exports.export(member.project, member.user, name)
    content_type, suffix, _ = exports.FORMATS[name]
    return download(content, content_type, f"{member.project.slug}.{suffix}")
