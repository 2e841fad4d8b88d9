from celery import current_app
from playwright.sync_api import expect

from annotator.models import Job
from annotator.tasks.imports import import_upload
from tests.browser.test_accessibility import serious_findings
from tests.cast import facts
from tests.texts import BEARING, FAULT, LEAK, PUMP, json_lines, record


def test_a_folder_is_previewed_mapped_imported_and_undone(
    project, manager, visit, tmp_path, monkeypatch
):
    monkeypatch.setattr(current_app, "send_task", lambda *_, **__: None)
    folder = tmp_path / "资料"
    folder.mkdir()
    labelled = record(LEAK, PUMP._replace(relation="坏了"), BEARING.reversed())
    (folder / "a.jsonl").write_bytes(json_lines(labelled))
    (folder / "台账.csv").write_bytes("序号,现象\n1,阀门卡滞。".encode("gbk"))
    page = visit(manager, "imports").page
    page.get_by_label("Choose a folder").set_input_files(folder)
    page.get_by_label("坏了").select_option(f"as:{FAULT}")
    expect(page.locator(".passages .triples")).not_to_contain_text("坏了")
    page.get_by_label("Read tables as").select_option("text")
    page.get_by_label("Column with the text").select_option("现象")
    expect(page.locator(".passages")).to_contain_text("阀门卡滞。")
    findings = serious_findings(page)
    page.get_by_label("Tags").fill("甲船")
    page.get_by_role("button", name="Start the import").click()
    expect(page.locator("[data-job]")).to_contain_text("资料")
    import_upload(Job.objects.get().pk)
    page.get_by_role("link", name="See what was left out").click()
    expect(page.locator("main")).to_contain_text("磨损 → 部件故障 → 轴承")
    assert findings + serious_findings(page) == []
    assert facts(project) == [("水泵", FAULT, "漏水")]
    assert project.documents.filter(name__startswith="资料/", tags__name="甲船").count() == 2
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo this import").click()
    expect(page.locator("[data-import]")).to_contain_text("Undone")
    assert not project.passages.exists()
