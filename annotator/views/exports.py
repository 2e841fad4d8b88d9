from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotator.actions import exports as actions
from annotator.models import Member, Role
from annotator.views.base import download, project_view


@project_view(Role.MANAGER)
def export(request: HttpRequest, member: Member, name: str) -> HttpResponseBase:
    project = member.project
    if (kind := actions.FORMATS.get(name)) is None:
        raise Http404
    if name != "distant":
        content = actions.export(project, member.user, name)
    elif prepared := actions.prepared_download(project, member.user):
        content = prepared
    else:
        messages.warning(request, _("The download has to be prepared first."))
        return redirect("distant", project.slug)
    return download(content, kind.content_type, f"{project.slug}.{kind.suffix}")


@project_view(Role.MANAGER, "POST")
def prepare(request: HttpRequest, member: Member) -> HttpResponse:
    actions.request_download(member.project, member.user)
    return redirect("distant", member.project.slug)
