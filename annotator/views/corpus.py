from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotator.actions import removal
from annotator.actions.base import RefusedError, writing
from annotator.actions.corpus import direct_document, set_tags
from annotator.models import (
    Document,
    Job,
    ListedName,
    Member,
    Passage,
    Project,
    Role,
    Split,
)
from annotator.queries import corpus
from annotator.queries.graph.choice import tag_names
from annotator.queries.imports import rows_of
from annotator.queries.paging import Listing
from annotator.queries.training import settled_labels
from annotator.views.base import page, page_of, page_or_fragment, posted_number, project_view
from annotator.views.jobs import job_list
from annotator.views.marked_text import marked
from extraction.types import Labels

_STATES = {
    Passage.State.OPEN: _("To label"),
    Passage.State.IN_REVIEW: _("In review"),
    Passage.State.DISPUTED: _("Disputed"),
    Passage.State.SETTLED: _("Settled"),
}


class SearchForm(forms.Form):
    text = forms.CharField(label=_("Search"), required=False, max_length=200)
    state = forms.ChoiceField(
        label=_("State"), choices=[("", _("Any state")), *_STATES.items()], required=False
    )
    split = forms.ChoiceField(
        label=_("Split"), choices=[("", _("Any split")), *Split.choices], required=False
    )

    def __init__(self, project: Project, data: Any, *, with_tags: bool = True) -> None:
        super().__init__(data, auto_id="search_%s")
        catalogue, tags = project.catalogue, tag_names(project) if with_tags else []
        relations = [(term.name, term.label) for term in catalogue.relations if not term.negative]
        for name, label, anything, choices in (
            ("type", _("Entity type"), _("Any type"), [(t.name, t.label) for t in catalogue.types]),
            ("relation", _("Relation"), _("Any relation"), relations),
            ("tag", _("Tag"), _("Any tag"), [(tag, tag) for tag in tags]),
        ):
            if choices:
                offered = [("", str(anything)), *choices]
                self.fields[name] = forms.ChoiceField(label=label, choices=offered, required=False)

    def search(self) -> corpus.Search:
        """A choice that is no longer on offer is dropped, and the form shows as much."""
        self.is_valid()
        return corpus.Search(**self.cleaned_data)


class DocumentForm(forms.Form):
    tags = forms.CharField(
        label=_("Tags"),
        help_text=_("Such as equipment, ship or supplier, with commas between them."),
        required=False,
    )
    first = forms.BooleanField(label=_("Label this document before the others"), required=False)
    people = forms.ModelMultipleChoiceField(
        User.objects.none(),
        label=_("Give it only to"),
        help_text=_("With nobody ticked, everyone may get it."),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def __init__(self, document: Document, data: Any) -> None:
        current = {
            "tags": ", ".join(sorted(tag.name for tag in document.tags.all())),
            "first": document.goes_first,
            "people": [row.user_id for row in document.assignments.all()],
        }
        super().__init__(data, initial=current)
        field: Any = self.fields["people"]
        field.queryset = User.objects.filter(memberships__project=document.project_id).order_by(
            "username"
        )
        if document.is_table:
            del self.fields["first"], self.fields["people"]


@project_view(Role.MANAGER)
def documents(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = SearchForm(project, request.GET)
    found = corpus.documents(project, search := form.search(), "-goes_first", "-id")
    listed = page_of(request, found)
    progress = corpus.progress_by_document(project, list(listed))
    jobs = job_list(project, [Job.Kind.IMPORT, Job.Kind.REMOVE], 20)
    jobs["jobs"] = [job for job in jobs["jobs"] if job.unfinished]
    return page_or_fragment(
        request,
        member,
        "corpus/documents",
        search=form,
        narrowed=search != corpus.Search(),
        page=listed,
        rows=[(row, *progress[row.pk]) for row in listed],
        **jobs,
    )


@project_view(Role.MANAGER)
def passages(request: HttpRequest, member: Member) -> HttpResponse:
    form = SearchForm(member.project, request.GET)
    found = corpus.passages(member.project, search := form.search())
    shown = _readable(request, member.project, found, search)
    return page(request, member, "corpus/passages", search=form, **shown)


@project_view(Role.MANAGER, "GET", "POST")
def document(request: HttpRequest, member: Member, document_id: int) -> HttpResponse:
    project = member.project
    found = corpus.access_document(project, document_id)
    form = DocumentForm(found, request.POST if request.method == "POST" else None)
    if form.is_valid():
        chosen = form.cleaned_data
        with writing(project):
            set_tags(project, member.user, found, [chosen.pop("tags")])
            if set(chosen) & set(form.changed_data):
                direct_document(project, member.user, found, **chosen)
        messages.success(request, _("Saved."))
        return redirect(request.get_full_path())
    if found.is_table:
        rows: Any = rows_of(found)
        is_names = rows.model is ListedName
        related = (
            ("entity__type", "entity__root")
            if is_names
            else ("head__type", "tail__type", "relation")
        )
        shown = {"page": page_of(request, rows.select_related(*related).order_by("id"))}
        return page(
            request, member, "corpus/table", document=found, form=form, is_names=is_names, **shown
        )
    filters = SearchForm(project, request.GET, with_tags=False)
    inside = corpus.passages(project, search := filters.search(), found.pk)
    readable = _readable(request, project, inside, search)
    return page(
        request, member, "corpus/document", document=found, form=form, search=filters, **readable
    )


@project_view(Role.MANAGER, "GET", "POST")
def delete_document(request: HttpRequest, member: Member, document_id: int) -> HttpResponse:
    project = member.project
    found = corpus.access_document(project, document_id)
    if request.method == "GET":
        lost = corpus.consequences(found)
        return page(request, member, "corpus/delete", document=found, lost=lost)
    seen = posted_number(request, "work_seen")
    if seen and "with_work" not in request.POST:
        raise RefusedError(_("Tick the box to delete people’s work along with it."))
    rows = posted_number(request, "rows_seen") if "rows_seen" in request.POST else None
    if not removal.delete_document(project, member.user, found, seen, rows):
        messages.success(request, _("Removed %s.") % found.name)
    return redirect("documents", project.slug)


def _readable(
    request: HttpRequest, project: Project, found: Listing, search: corpus.Search
) -> dict[str, Any]:
    listed = page_of(request, found)
    settled = settled_labels(project, listed)
    rows = []
    for passage in listed:
        labels = settled.get(passage.pk, Labels())
        text = marked(passage.text, labels, project.catalogue, search.text)
        rows.append((passage, _STATES[Passage.State(passage.state)], text))
    return {"page": listed, "rows": rows, "narrowed": search != corpus.Search()}
