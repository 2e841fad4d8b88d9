from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotator.actions.training import requests
from annotator.models import Job, Member, ModelKind, Role
from annotator.queries.training import access_version, has_something_to_learn
from annotator.views.base import page_or_fragment, project_view
from annotator.views.jobs import job_list
from extraction.scoring import ENOUGH_VALIDATION_TRIPLES


@project_view(Role.MANAGER)
def models(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    # Jobs first: once they are seen to have ended, their versions are there to be read.
    jobs = job_list(project, Job.MODEL_KINDS, 4)
    return page_or_fragment(
        request,
        member,
        "training/models",
        versions=project.versions.order_by("-id")[:40],
        can_train=has_something_to_learn(project),
        can_train_joint=has_something_to_learn(project, ModelKind.JOINT),
        enough=ENOUGH_VALIDATION_TRIPLES,
        **jobs,
    )


@project_view(Role.MANAGER, "POST")
def retrain(request: HttpRequest, member: Member) -> HttpResponse:
    requests.retrain(member.project, member.user)
    return redirect("models", member.project.slug)


@project_view(Role.MANAGER, "POST")
def predict(request: HttpRequest, member: Member) -> HttpResponse:
    requests.request_proposals(member.project, member.user)
    return redirect("models", member.project.slug)


@project_view(Role.MANAGER, "POST")
def activate(request: HttpRequest, member: Member, version_id: int) -> HttpResponse:
    requests.activate(member.project, member.user, access_version(member.project, version_id))
    return redirect("models", member.project.slug)
