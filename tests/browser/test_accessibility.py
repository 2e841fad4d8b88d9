import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse

from annotator.actions.distant import relabel
from annotator.actions.jobs.queueing import enqueue
from annotator.models import Job
from annotator.queries.accounts import password_link
from extraction.types import no_progress
from tests.cast import load, version
from tests.texts import BEARING, LEAK, PUMP, fault, record, spo


def serious_findings(page):
    violations = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    return [
        (page.url, violation["id"], node["html"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


@pytest.mark.parametrize(("locale", "scheme"), [("zh-CN", "light"), ("en-US", "dark")])
def test_no_page_has_a_serious_finding(project, manager, first, reviewer, visit, locale, scheme):
    for text in (LEAK, LEAK + "！"):
        load(project, record(text, PUMP, annotator="manager"), record(text, BEARING, annotator="x"))
    settled, disputed = project.passages.order_by("id")
    reviewer.settle(settled, BEARING)
    load(project, "甲" * 200 + "。" + "轴承又磨损。" * 30, "阀门卡滞。")
    first.send("skip", first.claim().pk, comment="不懂")
    load(
        project,
        {
            "text": "阀门卡滞。",
            "spo_list": [spo("阀门卡滞。", fault("阀门卡滞。", "阀门", "卡滞"), score=1)],
        },
    )
    version(project, "joint")
    relabel(project, no_progress)
    enqueue(project, None, Job.Kind.PREDICT)
    Job.objects.update(state="running", stage="training")

    editor = visit(reviewer, "dispute", disputed.pk, locale=locale)
    page = editor.page
    page.emulate_media(color_scheme=scheme)
    findings = serious_findings(page)

    manager.user.is_superuser = True
    manager.user.save()
    editor = visit(manager, locale=locale)
    page = editor.page
    page.emulate_media(color_scheme=scheme)
    editor.drag(editor.text[:2], editor.text[-2:])
    for keys in ([], ["1"], ["?"], ["Escape", ";"], ["Escape", "-"]):
        editor.press(*keys)
        findings += serious_findings(page)
    addresses = [
        *map(manager.url, ("dashboard", "work", "flags", "review", "graph", "agreement")),
        *map(manager.url, ("adjudicate", "documents", "models", "members", "settings", "distant")),
        manager.url("outcome", settled.annotations.get(annotator=manager.user).pk),
        *map(manager.url, ("ontology", "new_relation")),
        *map(manager.url, ("review_facts", "verdicts", "rulings", "second_looks", "unreviewed")),
        manager.url("try_text"),
        manager.url("version", project.versions.get().pk),
        manager.url("comparison", settled.pk),
        *(manager.url(view, settled.document_id) for view in ("document", "delete_document")),
        *map(manager.url, ("passages", "imports")),
        *map(reverse, ("projects", "new_project", "tokens", "sign_in")),
        *map(manager.url, ("jobs", "changes")),
        *map(reverse, ("accounts", "change_password")),
        password_link(first.user),
    ]
    if scheme == "dark":
        page.set_viewport_size({"width": 420, "height": 800})
    for address in addresses:
        assert page.goto(address).ok
        findings += serious_findings(page)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), address
    page.goto("/nowhere/")
    assert findings + serious_findings(page) == []
