from collections import defaultdict
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotator.actions.base import RefusedError
from annotator.actions.training import requests, versions
from annotator.models import Job, Member, ModelKind, Passage, Role
from annotator.queries.corpus import EVALUATION, trainable
from annotator.queries.review.history import accepted_by_version
from annotator.queries.review.queue import waiting
from annotator.queries.training import access_version, has_something_to_learn
from annotator.queries.training_plan import plan
from annotator.views import model_charts
from annotator.views.base import page, page_or_fragment, project_view
from annotator.views.exports import file_stem
from annotator.views.jobs import job_list
from annotator.views.review.wording import score_of, spelled, versions_by_id
from extraction.scoring import ENOUGH_VALIDATION_TRIPLES
from extraction.types import Triple

_VERSIONS_SHOWN = 40
_ERRORS_A_PAGE = 20


class AutomaticForm(forms.Form):
    after = forms.IntegerField(min_value=10, max_value=1_000_000, required=False)


@project_view(Role.MANAGER)
def models(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    # Jobs first: once they are seen to have ended, their versions are there to be read.
    jobs = job_list(project, Job.MODEL_KINDS, 2)
    shown = list(project.versions.defer("errors").order_by("-id")[:_VERSIONS_SHOWN])
    accepted = accepted_by_version(project)
    charts = [
        (kind.label, model_charts.over_versions([v for v in reversed(shown) if v.kind == kind]))
        for kind in ModelKind
    ]
    running = [job.losses for job in jobs["jobs"] if job.state == Job.State.RUNNING]
    return page_or_fragment(
        request,
        member,
        "training/models",
        versions=[(version, accepted.get(version.pk)) for version in shown],
        charts=[] if project.is_sample else [(label, chart) for label, chart in charts if chart],
        losses=model_charts.loss_curve(running[0]) if running else None,
        plan=None if jobs["busy"] else plan(project),
        can_train=has_something_to_learn(project),
        can_train_joint=has_something_to_learn(project, ModelKind.JOINT),
        waiting=waiting(project).exists(),
        unlabelled=trainable(project).filter(state__in=Passage.UNDECIDED).exists(),
        automatic=AutomaticForm(initial={"after": project.retrain_after}),
        enough=ENOUGH_VALIDATION_TRIPLES,
        kept=versions.NEWEST_KEPT,
        **jobs,
    )


@project_view(Role.MANAGER)
def version(request: HttpRequest, member: Member, version_id: int) -> HttpResponse:
    project = member.project
    found = access_version(project, version_id)
    splits = [found.scores[split] or {"relations": {}} for split in EVALUATION]
    names = dict.fromkeys(name for scores in splits for name in scores["relations"])
    terms = {
        name: project.catalogue.relations.by_id.get(pk)
        for name, pk in found.terms["relations"].items()
    }
    listed = Paginator(found.errors, _ERRORS_A_PAGE).get_page(request.GET.get("page"))
    return page(
        request,
        member,
        "training/version",
        version=found,
        accepted=accepted_by_version(project).get(found.pk),
        relations=[
            (terms.get(name) or {"label": name}, [s["relations"].get(name) for s in splits])
            for name in names
        ],
        curve=model_charts.precision_recall(found),
        losses=model_charts.loss_curve(found.losses),
        page=listed,
        errors=[(spelled(project, text, Triple.read(t)), score) for text, t, score in listed],
    )


@project_view(Role.MANAGER, "GET", "POST")
def try_text(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        requests.request_try(project, member.user, request.POST.get("text", ""))
        return redirect("try_text", project.slug)
    job = project.jobs.filter(kind=Job.Kind.TRY, started_by=member.user).order_by("id").last()
    context: dict[str, Any] = {"job": job, "longest": requests.LONGEST_TRY}
    if job:
        text, known = job.options["text"], versions_by_id(project)
        context["busy"] = job.unfinished
        scores = defaultdict(list)
        for triple, score, version_id in sorted(job.found, key=lambda found: -found[1]):
            scores[Triple.read(triple)].append(score_of(known.get(version_id), score))
        context["found"] = [(spelled(project, text, t), " · ".join(s)) for t, s in scores.items()]
    return page_or_fragment(request, member, "training/try", **context)


@project_view(Role.MANAGER, "POST")
def retrain(request: HttpRequest, member: Member) -> HttpResponse:
    requests.retrain(member.project, member.user)
    return redirect("models", member.project.slug)


@project_view(Role.MANAGER, "POST")
def automatic(request: HttpRequest, member: Member) -> HttpResponse:
    form = AutomaticForm(request.POST)
    if not form.is_valid():
        raise RefusedError(form.errors["after"][0])
    requests.set_retraining(member.project, member.user, form.cleaned_data["after"])
    messages.success(request, _("Saved."))
    return redirect("models", member.project.slug)


@project_view(Role.MANAGER, "POST")
def predict(request: HttpRequest, member: Member) -> HttpResponse:
    requests.request_proposals(member.project, member.user)
    return redirect("models", member.project.slug)


@project_view(Role.MANAGER, "POST")
def activate(request: HttpRequest, member: Member, version_id: int) -> HttpResponse:
    requests.put_in_use(member.project, member.user, access_version(member.project, version_id))
    return redirect("models", member.project.slug)


@project_view(Role.MANAGER)
def download(request: HttpRequest, member: Member, version_id: int) -> FileResponse:
    project = member.project
    found = access_version(project, version_id)
    name = f"{file_stem(project)}-{found.kind}-v{found.number}.zip"
    archive = versions.open_archive(project, member.user, found)
    return FileResponse(archive, as_attachment=True, filename=name)
