"""One project and its people, shared by the tests that need Django."""

import html
import io
import json
import re

import pytest
from django.contrib.auth.models import User
from django.contrib.contenttypes.management import create_contenttypes
from django.db import connection
from django.db.models.signals import post_migrate
from django.test import Client
from django.urls import reverse
from django.utils import translation

from annotator.actions.imports.files import ImportOptions, import_file
from annotator.actions.projects import create_project
from annotator.actions.review.proposals import replace_proposals
from annotator.models import Member, ModelVersion, Project, Role
from annotator.site import celery  # noqa: F401 (tests reach it as Celery's current app)
from extraction.types import Labels, Prediction
from ontology.labels import packed_json
from ontology.spec import preset
from tests.tallies import check_tallies
from tests.texts import json_lines

PASSWORD = "a long enough phrase"

# The site has no use for Django's permissions, which every test that commits would make anew.
post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
post_migrate.disconnect(create_contenttypes)


class Person(Client):
    """Someone signed in, who uses the project through HTTP."""

    def __init__(self, project, name, role):
        super().__init__()
        self.project = project
        self.user = User.objects.create_user(name, password=PASSWORD)
        if role:
            Member.objects.create(project=project, user=self.user, role=role)
        self.force_login(self.user)

    def url(self, view, *arguments):
        return reverse(view, args=[self.project.slug, *arguments])

    def open(self, view, *arguments, **query):
        return self.get(self.url(view, *arguments), query, follow=True)

    def press(self, view, *arguments, **data):
        return self.post(self.url(view, *arguments), data, follow=True)

    def send(self, view, *arguments, **data):
        """As htmx does."""
        return self.post(self.url(view, *arguments), data, headers={"HX-Request": "true"})

    def packed(self, triples, mentions=()):
        return packed_json(Labels.of(triples, mentions), self.project.catalogue)

    def claim(self):
        return self.open("label").context.get("annotation")

    def submit(self, annotation, *triples, revision=0):
        return self.send(
            "annotation", annotation.pk, labels=self.packed(triples), revision=revision
        )

    def label(self, *triples):
        annotation = self.claim()
        assert self.submit(annotation, *triples).status_code == 200
        return annotation

    def settle(self, passage, *triples):
        passage.refresh_from_db()
        labels = self.packed(triples)
        return self.send("dispute", passage.pk, labels=labels, revision=passage.revision)

    def judge(self, passage, triple, verdict):
        """By fact: accept, reject, true or false."""
        labels = self.packed([triple])
        return self.send(
            "review_facts", lead=passage.pk, passage=passage.pk, labels=labels, choice=verdict
        )

    def review(self, passage, accepted=(), rejected=(), rest=(), view="review_passage", **more):
        passage.refresh_from_db()
        parts = {"labels": accepted, "rejected": rejected, "rest": rest}
        form = {name: self.packed(triples) for name, triples in parts.items()}
        return self.send(view, passage.pk, **form | {"revision": passage.revision} | more)


def load(project, *records, name="reports.jsonl", split="train", **options):
    """A string is a record without labels. By default nothing is reserved for scoring."""
    content = json_lines(*({"text": r} if isinstance(r, str) else r for r in records))
    return bring(project, name, content, split, **options)


def bring(project, name, content, split="train", **options):
    how = ImportOptions(split=split, **options)
    return import_file(project, None, io.BytesIO(content), name, how)


def editor_state(response):
    return json.loads(html.unescape(re.search(r'data-state="([^"]*)"', response.text)[1]))


def facts(project):
    return sorted(project.facts.values_list("head__name", "relation__name", "tail__name"))


def make_project(slug, ontology="fault", **fields):
    return create_project(Project(slug=slug, name=slug, **fields), preset(ontology), None)


def version(project, kind, number=1):
    return ModelVersion.objects.create(
        project=project,
        kind=kind,
        number=number,
        trained_on={"characters": 1},
        terms={"types": {}, "relations": {}},
        scores={"validation": None, "test": None},
        threshold_tuned=False,
        seconds=0,
    )


def propose(project, model, passage, *triples, best=0.9):
    """Each scores a tenth less than the one before."""
    found = [Prediction(triple, best - 0.1 * i) for i, triple in enumerate(triples)]
    return replace_proposals(project, model, {passage.pk: found})


@pytest.fixture(autouse=True)
def _in_english():
    yield
    translation.deactivate()  # a request leaves its language on the thread


@pytest.fixture(autouse=True)
def _no_pulse_inside_a_tests_transaction(request, monkeypatch):
    """A job's reporting thread would not see the uncommitted row, and take the job as cancelled."""
    marker = request.node.get_closest_marker("django_db")
    commits = {"transactional_db", "live_server"} & set(request.fixturenames)
    if not (commits or (marker and marker.kwargs.get("transaction"))):
        monkeypatch.setattr("annotator.actions.jobs.running._REPORT_SECONDS", 3600)


@pytest.fixture
def project(db):
    yield make_project("faults")
    if not connection.needs_rollback:
        check_tallies()


@pytest.fixture
def manager(project):
    return Person(project, "manager", Role.MANAGER)


@pytest.fixture
def reviewer(project):
    return Person(project, "reviewer", Role.REVIEWER)


@pytest.fixture
def first(project):
    return Person(project, "first", Role.ANNOTATOR)


@pytest.fixture
def second(project):
    return Person(project, "second", Role.ANNOTATOR)


@pytest.fixture
def third(project):
    return Person(project, "third", Role.ANNOTATOR)


@pytest.fixture
def outsider(project):
    return Person(project, "outsider", None)
