import pytest
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from tests.cast import facts, load
from tests.texts import FAULT, LEAK, PUMP, record


def test_only_managers_create_and_change_projects(script, manager, reviewer):
    boss, other = script(manager), script(reviewer)
    other.post("/api/projects/", 403, name="x")
    other.send("PATCH", "", {"name": "x"}, 403)
    other.put("ontology/", 403, ontology={})
    assert boss.post("/api/projects/", 201, name="Ship yard", preset="fault")["slug"] == "ship-yard"
    assert "exists" in boss.post("/api/projects/", 422, name="x", slug="faults")["detail"]
    boss.send("DELETE", "/api/projects/ship-yard/?name=ship", status=422)
    boss.send("DELETE", "/api/projects/ship-yard/?name=Ship+yard", status=204)
    before = boss.get("")
    assert boss.send("PATCH", "", {"annotators": 1}) == before | {"annotators": 1}
    assert boss.send("PATCH", "", {"guidelines": "只标原文"})["guidelines"] == "只标原文"
    assert [project["slug"] for project in other.list("/api/projects/")] == ["faults"]


def test_an_ontology_edit_that_affects_work_has_to_be_asked_for(project, script, manager):
    load(project, record(LEAK, PUMP))
    boss = script(manager)
    document = boss.get("ontology/")
    assert boss.put("ontology/", dry_run=True, **document)["impact"]["edits"] == []
    next(r for r in document["ontology"]["relations"] if r["name"] == FAULT)["pairs"] = []
    assert boss.put("ontology/", 409, **document)["impact"]["work"]["removed"]["facts"] == 1
    boss.put("ontology/", dry_run=True, migrate=True, **document)
    assert facts(project)
    boss.put("ontology/", migrate=True, **document)
    assert not facts(project)
    assert "changed while" in boss.put("ontology/", 409, migrate=True, **document)["detail"]


@pytest.mark.parametrize(
    "body", [b"{", b"[" * 100_000, b"\xff", b'"\\ud800"', b"[]", b" " * 5_000_000], ids=len
)
def test_a_body_that_cannot_be_read_gets_a_reason(script, manager, body):
    response = script(manager).client.post("/api/projects/", body, "application/json")
    assert (response.status_code, "detail" in response.json()) == (400, True)


def test_a_misspelt_option_is_not_ignored(script, manager):
    boss = script(manager)
    assert "anotators" in boss.post("/api/projects/", 400, name="x", anotators=1)["invalid"]
    for address in ("jobs/?stat=done", "facts/?relations=x", "exports/csv/?tags=x"):
        assert boss.get(address, 400)["invalid"]


def test_the_schema_is_valid_and_guesses_nothing(script, first):
    GENERATOR_STATS.reset()
    validate_schema(script(first).client.get("/api/schema/").json())
    assert not GENERATOR_STATS


def test_changing_one_setting_keeps_the_others(project, script, manager):
    boss = script(manager)
    boss.send("PATCH", "", {"suggestions": False})
    boss.send("PATCH", "", {"name": "Pumps"})
    project.refresh_from_db()
    assert (project.informative_labelling, project.suggestions) == (True, False)


def test_an_older_document_does_not_overwrite_newer_guidelines(script, manager):
    boss = script(manager)
    document = boss.get("ontology/")
    boss.send("PATCH", "", {"guidelines": "只标原文"})
    boss.put("ontology/", 409, **document)
    assert boss.get("")["guidelines"] == "只标原文"


def test_an_option_in_the_wrong_place_is_not_ignored(script, manager):
    boss = script(manager)
    assert "dry_run" in boss.put("ontology/?dry_run=true", 400, ontology={})["invalid"]
    assert "preset" in boss.post("models/train/", 400, preset="accurate")["invalid"]


def test_a_password_link_has_the_address_that_colleagues_use(script, manager, settings):
    settings.URL, settings.ALLOWED_HOSTS = "https://loom.example", ["localhost"]
    body = {"username": "new", "role": "annotator"}
    boss = script(manager)
    added = boss.client.post(
        f"{boss.root}members/", body, "application/json", HTTP_HOST="localhost"
    )
    assert added.json()["password_link"].startswith("https://loom.example/")
