from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotator.actions.base import RefusedError
from annotator.actions.corpus import direct_document
from annotator.actions.imports import table_rows
from annotator.actions.imports.files import ImportOptions, start_import
from annotator.models import Job, Member, Project, Role, Split
from annotator.queries import corpus
from annotator.views.base import page, page_of, page_or_fragment, project_view
from annotator.views.jobs import job_list
from extraction.formats.reading import MAX_MEGABYTES, SUFFIXES


class UploadForm(forms.Form):
    annotator = forms.ModelChoiceField(
        User.objects.none(),
        label=_("Labels in the file are"),
        empty_label=_("settled answers"),
        required=False,
    )
    split = forms.ChoiceField(
        label=_("Use it for"),
        choices=[("", _("training, with a part kept for scoring")), *Split.choices],
        required=False,
    )
    extend_ontology = forms.BooleanField(
        label=_("Add the file’s types to the ontology"), required=False
    )
    text_only = forms.BooleanField(label=_("Take the text only, without labels"), required=False)

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data, initial={"extend_ontology": not project.catalogue.types})
        field: Any = self.fields["annotator"]
        field.queryset = _people(project)
        field.label_from_instance = lambda user: _("the work of %s") % user.username

    def options(self) -> ImportOptions:
        chosen = self.cleaned_data
        annotator = chosen["annotator"].username if chosen["annotator"] else ""
        return ImportOptions(**{**chosen, "annotator": annotator, "split": chosen["split"] or None})


class DirectionForm(forms.Form):
    first = forms.BooleanField(label=_("Label this document before the others"), required=False)
    people = forms.ModelMultipleChoiceField(
        User.objects.none(),
        label=_("Give it only to"),
        help_text=_("With nobody ticked, everyone may get it."),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def __init__(self, project: Project, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        field: Any = self.fields["people"]
        field.queryset = _people(project)


@project_view(Role.MANAGER, "GET", "POST")
def documents(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = UploadForm(project, request.POST if request.method == "POST" else None)
    if form.is_valid():
        if not request.FILES:
            raise RefusedError(_("Choose a file first."))
        for upload in request.FILES.getlist("files"):
            try:
                start_import(project, member.user, upload, form.options())
            except RefusedError as error:
                messages.error(request, str(error))
        return redirect("documents", project.slug)
    jobs = job_list(project, [Job.Kind.IMPORT], 8)
    listed = page_of(request, corpus.documents(project))
    progress = corpus.progress_by_document(list(listed))
    return page_or_fragment(
        request,
        member,
        "corpus/documents",
        form=form,
        page=listed,
        rows=[(row, *progress.get(row.pk, (0, 0))) for row in listed],
        suffixes=",".join(filter(None, SUFFIXES)),
        megabytes=MAX_MEGABYTES,
        **jobs,
    )


@project_view(Role.MANAGER, "GET", "POST")
def document(request: HttpRequest, member: Member, document_id: int) -> HttpResponse:
    project = member.project
    found = corpus.access_document(project, document_id)
    current = {
        "first": found.goes_first,
        "people": [row.user_id for row in found.assignments.all()],
    }
    form = DirectionForm(project, request.POST if request.method == "POST" else None, current)
    if form.is_valid():
        direct_document(project, member.user, found, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("documents", project.slug)
    return page(request, member, "corpus/document", document=found, form=form)


@project_view(Role.MANAGER, "POST")
def remove_table(request: HttpRequest, member: Member, document_id: int) -> HttpResponse:
    table = corpus.access_document(member.project, document_id, is_table=True)
    table_rows.remove_table(member.project, member.user, table)
    messages.success(request, _("Removed %s.") % table.name)
    return redirect("documents", member.project.slug)


def _people(project: Project) -> Any:
    return User.objects.filter(memberships__project=project).order_by("username")
