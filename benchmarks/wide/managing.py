"""Running a project: its progress, people, ontology and models."""

import re
import secrets

from django.contrib.auth.models import User
from django.utils import timezone

from annotator.models import Member, Role, Token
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
        slug = secrets.token_hex(4)
        person.call("POST", "/api/projects/", name=slug, slug=slug)
        person.call("DELETE", f"/api/projects/{slug}/?name={slug}", "a new project")
        team.forget_jobs()


def accounts(team: Team) -> None:
    person = team.manager
    person.post("/tokens/", name="a script", days=30)
    person.post(f"/tokens/{Token.objects.latest('id').pk}/revoke/")
    person.post("/language/", language="zh-hans")
    person.post("/new/", name="another", language="zh", annotators=2, preset="fault")
    person.call("POST", "members/", username=secrets.token_hex(4), role="annotator")
    person.open(re.findall(r"/password/[\w/-]+", person.open("members/").text)[0])
    team.annotators[2].post("/sign-out/")


WALKS = (progress, settings, accounts)
