from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.actions.base import RefusedError
from annotator.actions.project_deletion import delete_project
from annotator.actions.projects import change_settings, create_project
from annotator.models import Member, Project, Role
from annotator.queries.projects import free_slug, may_create_projects, visible_projects
from annotator.views.base import page, project_view, signed_in
from ontology import spec

_ANNOTATORS_HELP = _("Each labels the passage without seeing the others. Take 1 if you work alone.")


class NewProjectForm(forms.ModelForm):  # type: ignore[type-arg]
    preset = forms.ChoiceField(choices=[(name, name) for name in spec.PRESETS])

    class Meta:
        model = Project
        fields = ["name", "language", "annotators"]
        help_texts = {"annotators": _ANNOTATORS_HELP}


class SettingsForm(forms.ModelForm):  # type: ignore[type-arg]
    guidelines = forms.CharField(
        label=_("Guidelines"),
        help_text=_("Annotators open these with one key."),
        widget=forms.Textarea,
        required=False,
        max_length=spec.LONGEST_GUIDELINES,
    )

    class Meta:
        model = Project
        fields = ["name", "annotators", "suggestions", "informative_labelling"]
        help_texts = {"annotators": _ANNOTATORS_HELP}


def projects(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    context = {"projects": visible_projects(user), "may_create": may_create_projects(user)}
    return render(request, "projects/list.html", context)


def new_project(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if not may_create_projects(user):
        raise PermissionDenied
    form = NewProjectForm(request.POST or None, initial={"preset": spec.DEFAULT_PRESET})
    if form.is_valid():
        form.instance.slug = free_slug(form.instance.name)
        try:
            project = create_project(form.instance, spec.preset(form.cleaned_data["preset"]), user)
        except RefusedError as error:
            form.add_error(None, str(error))
        else:
            return redirect("dashboard", project.slug)
    presets = {name: spec.preset(name) for name in spec.PRESETS}
    return render(request, "projects/new.html", {"form": form, "presets": presets})


@project_view(Role.MANAGER, "GET", "POST")
def settings(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    current = {name: getattr(project, name) for name in SettingsForm.Meta.fields}
    current["guidelines"] = project.ontology.guidelines
    form = SettingsForm(request.POST or None, initial=current)
    if form.is_valid():
        change_settings(project, member.user, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("settings", project.slug)
    return page(request, member, "projects/settings", form=form)


@project_view(Role.MANAGER, "POST")
def delete(request: HttpRequest, member: Member) -> HttpResponse:
    delete_project(member.project, request.POST.get("name", ""))
    messages.success(request, _("“%s” was deleted.") % member.project.name)
    return redirect("projects")
