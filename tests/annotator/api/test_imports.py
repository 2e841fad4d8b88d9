import json
from urllib.parse import quote

from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.tasks.imports import import_upload
from tests.cast import facts, load
from tests.texts import BEARING, FAULT, LEAK, PUMP, json_lines, record, spo


def upload(own, files, path="imports/", **options):
    files = [SimpleUploadedFile(name, content) for name, content in files.items()]
    return own.client.post(own.root + path, {"files": files, "options": json.dumps(options)})


def test_each_file_has_its_result_and_the_import_can_be_undone(transactional_db, script, manager):
    own, project = script(manager), manager.project
    labels = [spo(LEAK, PUMP, relation="has"), spo(LEAK, BEARING, relation="unheard of")]
    files = {"报告.jsonl": json_lines({"text": LEAK, "spo_list": labels}), "old.doc": b"\0"}
    job = upload(own, files, relation_map={"has": FAULT}, tags=["一号机"]).json()
    import_upload(job["id"])
    [done] = own.list(f"imports/?job={job['id']}")
    assert {f["name"]: f["state"] for f in done["files"]} == {
        "报告.jsonl": "done",
        "old.doc": "failed",
    }
    [item] = own.list(f"imports/{done['id']}/left-out/")
    assert (item["file"], item["line"], "unheard of" in item["reason"]) == ("报告.jsonl", 1, True)
    assert facts(project) == [("水泵", FAULT, "漏水")]
    assert own.list("documents/")[0]["tags"] == ["一号机"]
    own.post(f"imports/{done['id']}/undo/", 204)
    assert own.list("passages/") == facts(project) == []


def test_faulty_options_start_nothing(project, script, manager):
    cases = [({"spilt": "test"}, 400), ({"split": "dev"}, 400), ({"tags": ["\0"]}, 400)]
    for options, status in [*cases, ({"annotator": "nobody"}, 422)]:
        assert upload(script(manager), {"a.txt": b"a"}, **options).status_code == status
    assert (project.jobs.count(), project.uploads.count()) == (0, 0)


def test_only_a_settled_passage_shows_its_labels(project, script, manager):
    load(project, record(LEAK, PUMP), record(LEAK + "！", PUMP, annotator="a"))
    load(project, *(record(LEAK + "？", t, annotator=str(t.head.start)) for t in (PUMP, BEARING)))
    own = script(manager)
    shown = {p["state"]: p["labels"] and p["labels"]["spo_list"] for p in own.list("passages/")}
    assert shown == {"settled": [spo(LEAK, PUMP)], "open": None, "disputed": None}
    assert [p["text"] for p in own.list(f"passages/?relation={quote(FAULT)}")] == [LEAK]


def test_a_document_goes_with_peoples_work_only_if_that_was_seen(project, script, manager, first):
    load(project, LEAK)
    own, address = script(manager), f"documents/{project.documents.get().pk}/"
    own.send("PATCH", address, {"people": ["first", "nobody"], "tags": ["x"]}, 422)
    changed = own.send("PATCH", address, {"people": ["first", "manager"]})
    assert (changed["people"], changed["tags"]) == (["first", "manager"], [])
    first.label(PUMP)
    own.send("DELETE", address, status=409)
    seen = own.get(address + "consequences/")
    assert seen["annotations"] == {"first": 1}
    own.send("DELETE", f"{address}?last_work={seen['last_work']}", status=204)
    assert not project.passages.exists()


def test_a_preview_says_what_would_come_in_and_stores_nothing(project, script, manager):
    labels = [spo(LEAK, PUMP, relation="has"), spo(LEAK, BEARING, relation="unheard of")]
    files = {"a.jsonl": json_lines({"text": LEAK, "spo_list": labels, "annotator": "li"})}
    for sent in (files, files | {"old.doc": b"\0"}):
        found = upload(
            script(manager), sent, "imports/preview/", relation_map={"has": FAULT}
        ).json()
        [passage] = found["passages"]
        assert (passage["file"], passage["line"], passage["text"]) == ("a.jsonl", 1, LEAK)
        assert {spo["relation"] for spo in passage["labels"]["spo_list"]} == {FAULT, "unheard of"}
        assert (found["people"], found["unknown_relations"]) == (
            ["li"],
            {"has": 1, "unheard of": 1},
        )
    assert ".docx" in found["files"][1]["failure"]
    assert (project.jobs.count(), project.uploads.count(), project.passages.count()) == (0, 0, 0)
