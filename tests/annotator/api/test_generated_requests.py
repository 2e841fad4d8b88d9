"""schemathesis sends every endpoint what the schema allows, and what it does not."""

import os
from collections import Counter

import pytest
import schemathesis
from django.core import signals
from django.core.files.base import ContentFile
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from drf_spectacular.generators import SchemaGenerator
from hypothesis import HealthCheck, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from annotator.actions.graph.edits import add_alias
from annotator.actions.graph.rulings import retract
from annotator.actions.jobs.queueing import enqueue
from annotator.models import Job
from tests.cast import load, version
from tests.texts import BEARING, LEAK, PART, PART_OF, PUMP, record, spo

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("API_EXAMPLES", 10))
CHECKS = [not_a_server_error, response_schema_conformance, status_code_conformance]

schema = schemathesis.openapi.from_dict(SchemaGenerator().get_schema(public=True))
schema.app = get_wsgi_application()


@pytest.fixture
def ids(project, manager, first):
    """One of everything, so that requests get past the look-up."""
    proposed = {"text": LEAK + "？", "spo_list": [spo(LEAK, t, score=0.9) for t in (PUMP, BEARING)]}
    load(project, LEAK + "。")
    own = manager.claim()
    manager.send("flag", own.pk, comment="?")
    load(project, record(LEAK, PUMP, annotator="a"), record(LEAK, BEARING, annotator="b"))
    load(project, record(LEAK + "！", PUMP, BEARING), proposed)
    manager.judge(project.passages.get(text=proposed["text"]), PUMP, "accept")
    edit = add_alias(project, manager.user, project.entities.get(name="水泵"), "泵")
    ruling = retract(project, manager.user, project.facts.last())
    rows = {
        "annotation": own,
        "passage": project.passages.get(text=LEAK),
        "member": project.members.get(user=first.user),
        "job": enqueue(project, None, Job.Kind.PREDICT),
        "version": version(project, "joint"),
        "edit": edit,
        "entity": edit.entity,
        "alias": edit.other,
        "ruling": ruling,
        **{kind: getattr(project, f"{kind}s").first() for kind in ("fact", "flag", "verdict")},
        "import": project.imports.last(),
        "document": project.documents.last(),
    }
    rows["version"].archive.save("model.zip", ContentFile(b"PK"))
    project.versions.update(active=True)
    reviewed, bearing = rows["verdict"].passage_id, project.entities.get(name="轴承").pk
    named = {"slug": project.slug, "type": PART, "relation": PART_OF, "passage": reviewed}
    return (
        named
        | {"into": bearing, "other": bearing}
        | {f"{kind}_id": row.pk for kind, row in rows.items()}
    )


@pytest.fixture(autouse=True)
def _one_connection(ids):
    """As Django's own client does: the test's transaction has to outlast a request."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


@pytest.fixture
def caller(script, manager, request):
    caller = script(manager)
    caller.statuses = Counter()
    yield caller
    print("statuses", request.node.name.partition("[")[2], dict(caller.statuses))  # with -rP


def with_real(body, ids):
    """Generated names and ids would all be unknown ones. A value of the wrong type stays."""
    if isinstance(body, list):
        return [with_real(item, ids) for item in body]
    if not isinstance(body, dict):
        return body
    real = {key: ids[key] for key, value in body.items() if type(ids.get(key, ...)) is type(value)}
    return {key: with_real(value, ids) for key, value in body.items()} | real


@schema.parametrize()
@settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
def test_every_answer_is_one_that_the_schema_describes(case, ids, caller):
    invents_ids = caller.statuses.total() % 5 == 4
    for name in case.path_parameters or ():
        if name == "slug" or (name.endswith("_id") and not invents_ids):
            case.path_parameters[name] = ids[name]
    if not invents_ids and case.path != "/api/projects/":
        case.body = with_real(case.body, ids)
    if case.path.endswith("/review/"):
        case.path_parameters["passage_id"] = ids["passage"]
    with transaction.atomic():
        response = case.call(
            headers={"Authorization": f"Bearer {caller.secret}", "Host": "localhost"}
        )
        transaction.set_rollback(True)
    caller.statuses[response.status_code] += 1
    case.validate_response(response, checks=CHECKS)
