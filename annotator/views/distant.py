from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotator.actions import distant as actions
from annotator.models import Job, Member, ModelKind, Project, Role
from annotator.queries.distant import access_exclusion, is_outdated, latest_run
from annotator.queries.exports import current_download
from annotator.queries.training import has_something_to_learn
from annotator.views.base import page_or_fragment, project_view
from annotator.views.jobs import job_list
from annotator.views.quotes import highlighted
from extraction.distant.figures import Summary
from extraction.text.names import fold


@project_view(Role.MANAGER, "GET", "POST")
def distant(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        actions.request_labelling(member.project, member.user)
        return redirect("distant", member.project.slug)
    return _page(request, member)


@project_view(Role.MANAGER, "POST")
def exclude(request: HttpRequest, member: Member) -> HttpResponse:
    actions.exclude_name(member.project, member.user, request.POST.get("name", ""))
    return redirect("distant", member.project.slug)


@project_view(Role.MANAGER, "POST")
def include(request: HttpRequest, member: Member, exclusion_id: int) -> HttpResponse:
    actions.include_name(
        member.project, member.user, access_exclusion(member.project, exclusion_id)
    )
    return redirect("distant", member.project.slug)


def _page(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    # Jobs first: once they are seen to have ended, their run is there to be read.
    context = job_list(project, [Job.Kind.DISTANT], 1)
    packing = job_list(project, [Job.Kind.DOWNLOAD], 1)
    context |= {
        "labelling": context["busy"],
        "busy": context["busy"] or packing["busy"],
        "packing": packing,
        "download": current_download(project),
    }
    excluded = list(project.excluded_names.order_by("-id"))
    if run := latest_run(project):
        context |= {"run": run, "outdated": is_outdated(project, run)}
        context |= _shown(project, run.summary, {exclusion.key for exclusion in excluded})
    can_label = has_something_to_learn(project, ModelKind.BAG)
    return page_or_fragment(
        request, member, "distant/distant", excluded=excluded, can_label=can_label, **context
    )


def _shown(project: Project, summary: Summary, excluded: set[str]) -> dict[str, Any]:
    types, relations = project.catalogue.types, project.catalogue.relations  # perhaps renamed since
    classes = [
        {
            "relation": relations.find(row.relation or ""),
            "counts": row,
            "examples": [
                highlighted(text, [head[:2], tail[:2]], (0, len(text)))
                for text, head, tail in row.examples
            ],
        }
        for row in (*summary.classes[1:], summary.classes[0])
    ]
    names = [
        (row, types.find(row.type))
        for row in summary.commonest_names
        if fold(row.name) not in excluded
    ]
    return {"summary": summary, "classes": classes, "names": names}
