from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.text import slugify
from django.utils.translation import gettext as _

from annotator.actions import exports as actions
from annotator.models import Member, Project, Role
from annotator.queries.graph.choice import Choice
from annotator.views.base import download, page_or_fragment, project_view
from annotator.views.graph.looking import filters, lens_of


@project_view(Role.MANAGER)
def exports(request: HttpRequest, member: Member) -> HttpResponse:
    lens = lens_of(request, member.project)
    formats = [
        (name, kind, isinstance(kind, actions.GraphFormat))
        for name, kind in actions.FORMATS.items()
    ]
    context = {"formats": formats, "facts": lens.choice.facts(member.project).count()}
    return page_or_fragment(request, member, "graph/exports", **context, **filters(lens))


@project_view(Role.MANAGER)
def export(request: HttpRequest, member: Member, name: str) -> HttpResponseBase:
    project = member.project
    if (kind := actions.FORMATS.get(name)) is None:
        raise Http404
    if name != "distant":
        content = actions.export(
            project,
            member.user,
            name,
            _choice(request, project),
            "prune" in request.GET and name == "cypher",
        )
    elif prepared := actions.prepared_download(project, member.user):
        content = prepared
    else:
        messages.warning(request, _("The download has to be prepared first."))
        return redirect("distant", project.slug)
    return download(content, kind.content_type, f"{file_stem(project)}.{kind.suffix}")


@project_view(Role.MANAGER, "POST")
def prepare(request: HttpRequest, member: Member) -> HttpResponse:
    actions.request_download(member.project, member.user)
    return redirect("distant", member.project.slug)


def file_stem(project: Project) -> str:
    """The slug of a project with a Chinese name is only “project-2”."""
    return slugify(project.name, allow_unicode=True) or project.slug


def _choice(request: HttpRequest, project: Project) -> Choice:
    """Stricter than the explorer: passing over a filter would export more than was asked for."""
    least = forms.IntegerField(required=False).clean(request.GET.get("min_evidence")) or 1
    return Choice.named(project, request.GET.getlist("relation"), least, request.GET.getlist("tag"))
