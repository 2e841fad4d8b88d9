from urllib.parse import urlsplit

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotator.actions.members import add_member, remove_member
from annotator.models import Member, Role
from annotator.queries.accounts import LOOPBACK
from annotator.queries.projects import access_member
from annotator.views.accounts import invitations
from annotator.views.base import page, project_view


class MemberForm(forms.Form):
    username = forms.CharField(label=_("Username"), max_length=150)
    role = forms.TypedChoiceField(label=_("Role"), choices=Role.choices, coerce=int)


@project_view(Role.MANAGER, "GET", "POST")
def members(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = MemberForm(request.POST or None)
    if form.is_valid():
        username, role = form.cleaned_data["username"], Role(form.cleaned_data["role"])
        added = add_member(project, member.user, username, role)
        message = _("%(name)s now has the role: %(role)s.")
        messages.success(request, message % {"name": added.user.username, "role": role.label})
        demoted = added.user == member.user and role != Role.MANAGER
        return redirect("dashboard" if demoted else "members", project.slug)
    listed = project.members.select_related("user").order_by("-role", "user__username")
    links = invitations(request)
    rows = [(row, links.get(row.user_id, "")) for row in listed]
    only_here = any(urlsplit(link).hostname in LOOPBACK for _row, link in rows)
    context = {"form": form, "rows": rows, "roles": Role.choices, "only_here": only_here}
    return page(request, member, "projects/members", **context)


@project_view(Role.MANAGER, "POST")
def remove(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    leaving = access_member(member.project, member_id)
    remove_member(member.project, member.user, leaving)
    messages.success(
        request, _("%s was removed. Their finished work stays.") % leaving.user.username
    )
    if leaving.user == member.user:
        return redirect("projects")
    return redirect("members", member.project.slug)
