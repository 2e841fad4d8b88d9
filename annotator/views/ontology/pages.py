from collections import Counter
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django_htmx.http import HttpResponseClientRefresh

from annotator.actions.base import RefusedError, refusing
from annotator.actions.ontology.revising import UnconfirmedError, preview, request_survey, revise
from annotator.models import Job, Member, Role
from annotator.queries.jobs import catching_up, live_workers
from annotator.queries.ontology.impact import Impact, UnsurveyedError
from annotator.queries.ontology.surveys import access_survey
from annotator.queries.ontology.terms import access_term, document_of
from annotator.queries.ontology.work import Work
from annotator.views.base import (
    download,
    from_htmx,
    page,
    page_or_fragment,
    posted_number,
    project_view,
)
from annotator.views.exports import file_stem
from annotator.views.ontology.forms import RelationForm, TermForm
from extraction.formats.decoding import decode
from extraction.formats.problems import UnreadableFileError
from ontology import diagram, editing, spec
from ontology.migration import Effect
from ontology.spec import Kind, OntologySpec

_WORK: dict[Work, object] = {
    "annotations": _("Annotations"),
    "answers": _("Settled passages"),
    "verdicts": _("Verdicts"),
    "facts": _("Facts"),
    "entities": _("Entities"),
    "proposals": _("Proposals"),
}
_EFFECTS: dict[Effect, tuple[object, object]] = {
    "removed": (
        _("Work that loses triples"),
        _(
            "Triples that would no longer be allowed are taken out, and the mentions stay. "
            "Allowing the pair again does not bring them back. To keep them, retire the relation."
        ),
    ),
    "moved": (
        _("Work that is rewritten"),
        _(
            "Labels that become equal become one, and disputes about nothing else are settled. "
            "Where two verdicts meet, an acceptance stands. This cannot be undone."
        ),
    ),
    "refiled": (
        _("Facts that link an entity with itself"),
        _("They are out of the graph for as long as their relation means “same as”."),
    ),
    "retired": (
        _("Work that stays as it is"),
        _("It stays in the graph and in exports, and models no longer learn the retired type."),
    ),
}


@project_view(Role.MANAGER)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    catalogue = member.project.catalogue
    only = catalogue.relations.by_name.get(request.GET.get("relation", ""))
    pairs = Counter(relation for _head, relation, _tail in catalogue.pair_ids)
    return page(
        request,
        member,
        "ontology/ontology",
        diagram=diagram.draw(catalogue, only),
        only=only,
        catching_up=catching_up(member.project).first(),
        relations=[(term, pairs[term.pk]) for term in catalogue.relations.active],
        presets={name: spec.preset(name) for name in spec.PRESETS if name != "empty"},
    )


@project_view(Role.MANAGER, "GET", "POST")
def edit(
    request: HttpRequest, member: Member, kind: Kind, term_id: int | None = None
) -> HttpResponse:
    project = member.project
    term = None if term_id is None else access_term(project, kind, term_id)
    shape = RelationForm if kind == "relations" else TermForm
    form = shape(request.POST or None, project.catalogue, term)
    if form.is_valid():
        try:
            with refusing():
                return _propose(request, member, form.document(), form.cleaned_data["revision"])
        except RefusedError as error:  # what was typed stays on the page
            form.add_error(None, str(error))
    siblings = project.catalogue.relations if kind == "relations" else project.catalogue.types
    others = [t for t in siblings.active if t != term and not getattr(t, "negative", False)]
    return page(request, member, "ontology/term", form=form, kind=kind, term=term, others=others)


@project_view(Role.MANAGER, "POST")
def change(request: HttpRequest, member: Member, kind: Kind, term_id: int) -> HttpResponse:
    project = member.project
    name, current = access_term(project, kind, term_id).name, editing.spec_of(project.catalogue)
    match action := request.POST.get("action"):
        case "retire" | "restore":
            wanted = editing.changing(current, kind, name, {"retired": action == "retire"})
            return _propose(request, member, wanted, project.ontology.revision)
        case "delete":
            return _ask(request, member, editing.deleting(current, kind, name))
        case "merge":
            target = access_term(project, kind, posted_number(request, "into"))
            if target.name != name:
                return _ask(request, member, editing.merging(current, kind, name, target.name))
    raise BadRequest


@project_view(Role.MANAGER, "GET", "POST")
def file(request: HttpRequest, member: Member) -> HttpResponse | StreamingHttpResponse:
    project = member.project
    if request.method == "GET":
        content = spec.write(document_of(project)).encode()
        return download(iter([content]), "application/toml", f"{file_stem(project)}-ontology.toml")
    if (name := request.POST.get("preset", "")) in spec.PRESETS:
        return _ask(request, member, spec.preset(name))
    upload = forms.FileField().clean(request.FILES.get("file"))
    try:
        text = decode(upload, project.text_language)
    except UnreadableFileError as error:
        raise RefusedError(f"{upload.name}: {error}") from error
    return _ask(request, member, spec.parse(text))


@project_view(Role.MANAGER, "POST")
def confirm(request: HttpRequest, member: Member) -> HttpResponse:
    try:
        with refusing():
            revision = forms.UUIDField().clean(request.POST.get("revision"))
            wanted = spec.parse(request.POST.get("document", ""))
            warned = request.POST.get("warned", "").split()
            revise(member.project, member.user, wanted, revision, confirmed=warned)
        messages.success(request, _("Saved."))
    except UnsurveyedError:
        messages.warning(request, _("Much has changed since the work was counted."))
        return _ask(request, member, wanted)
    except UnconfirmedError as error:
        messages.error(request, _("This now affects more work than you were shown."))
        return _ask(request, member, wanted, error.impact)
    except RefusedError as error:  # the page that sent this cannot be gone back to
        messages.error(request, str(error))
    return redirect("ontology", member.project.slug)


@project_view(Role.MANAGER)
def check(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    """Waits for the job that counts what an edit affects."""
    project, job = member.project, access_survey(member.project, job_id)
    if job.state != Job.State.DONE:
        no_worker = job.unfinished and not live_workers(job.queue).exists()
        context = {"jobs": [job], "busy": job.unfinished, "no_worker": no_worker}
        return page_or_fragment(request, member, "ontology/check", **context)
    if from_htmx(request):
        return HttpResponseClientRefresh()
    if job.options["revision"] != str(project.ontology.revision):
        messages.error(
            request, _("The ontology was changed while you had it open. Check it again.")
        )
        return redirect("ontology", project.slug)
    return _ask(request, member, spec.parse(job.options["document"]))


def _propose(
    request: HttpRequest, member: Member, wanted: OntologySpec, revision: UUID
) -> HttpResponse:
    """Saves at once, unless work is affected. Finding that out needs no lock."""
    try:
        impact = preview(member.project, wanted, revision)
        if impact.warnings:
            return _ask(request, member, wanted, impact)
        revise(member.project, member.user, wanted, revision)
    except UnsurveyedError:
        return _ask(request, member, wanted)
    messages.success(request, _("Saved."))
    return redirect("ontology", member.project.slug)


def _ask(
    request: HttpRequest, member: Member, wanted: OntologySpec, impact: Impact | None = None
) -> HttpResponse:
    try:
        impact = impact or preview(member.project, wanted)
    except UnsurveyedError as error:
        job = request_survey(member.project, member.user, wanted, error.migration)
        return redirect("check_ontology", member.project.slug, job.pk)
    effects: list[dict[str, Any]] = []
    for effect, (title, explanation) in _EFFECTS.items():
        counts = [(_WORK[work], count) for work, count in impact.counts(effect).items() if count]
        if counts:
            effects.append(
                {"name": effect, "title": title, "explanation": explanation, "counts": counts}
            )
    context: dict[str, Any] = {
        "edits": impact.edits,
        "effects": effects,
        "document": spec.write(wanted),
    }
    context["counted_at"] = impact.survey.made_at
    return page(request, member, "ontology/confirm", warned=" ".join(impact.warnings), **context)
