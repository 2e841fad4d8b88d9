"""Running a project: its progress, people, ontology and models."""

import secrets

from django.contrib.auth.models import User
from django.utils import timezone

from annotator.models import Job, Member, ModelKind, Role
from benchmarks.wide.clock import RUNS
from benchmarks.wide.team import Team

_SITE_PAGES = (
    "/",
    "/new/",
    "/account/",
    "/accounts/",
    "/tokens/",
    "/api/",
    "/health/",
    "/sign-in/",
)


def progress(team: Team) -> None:
    person, today = team.manager, timezone.localdate()
    for page in ("", "jobs/", "members/", "settings/", *_SITE_PAGES):
        person.open(page)
    for query in ("", "?before=end", "?action=reject", "?action=create_project", "?passage=5"):
        person.open(f"changes/{query}")
    person.open(f"changes/?person={person.user.pk}", "one person")
    person.open(f"changes/?since={today}", "since today")
    person.open("changes/?until=2020-01-01")
    for endpoint in ("/api/projects/", "/api/schema/", "", "status/", "members/", "jobs/"):
        person.read(endpoint)


def settings(team: Team) -> None:
    person, project = team.manager, team.project
    for _ in range(RUNS):
        person.post("members/", username=secrets.token_hex(4), role=Role.ANNOTATOR.value)
        person.post(f"members/{Member.objects.latest('id').pk}/remove/")
        added = person.call("POST", "members/", username=secrets.token_hex(4), role="annotator")
        person.call("DELETE", f"members/{added['id']}/")
        person.post(f"/accounts/{User.objects.latest('id').pk}/", change="disable")
        chosen = {
            "annotators": project.annotators,
            "suggestions": "on",
            "informative_labelling": "on",
        }
        person.post("settings/", name=secrets.token_hex(4), **chosen)
        person.call("PATCH", "", name=project.name)
        person.post("models/automatic/", after="")
        person.call("PUT", "models/retraining/", after=None)
        slug = secrets.token_hex(4)
        person.call("POST", "/api/projects/", name=slug, slug=slug)
        person.call("DELETE", f"/api/projects/{slug}/?name={slug}", "a new project")


def models(team: Team) -> None:
    person = team.manager
    version = team.project.versions.filter(kind=ModelKind.JOINT)[0]
    address = f"models/{version.pk}/"
    for page in ("models/", "models/try/", "distant/", address, f"{address}download/"):
        person.open(page)
    for endpoint in ("models/", "models/retraining/", address, f"{address}archive/"):
        person.read(endpoint)
    person.post("models/predict/")
    team.finish_jobs("top up the queue")
    person.call("POST", "models/predict/")
    team.finish_jobs("top up the queue")
    person.read(f"jobs/{Job.objects.latest('id').pk}/")


WALKS = (progress, settings, models)
