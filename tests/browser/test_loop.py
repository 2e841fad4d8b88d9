"""The whole loop, through the pages of a real `serve` with its real workers."""

import csv
import json
import re
import zipfile

import psutil
from playwright.sync_api import expect

from benchmarks.driving import Site, choose_password
from tests.browser.annotating import Annotating
from tests.cast import PASSWORD
from tests.texts import FAULT, PARTS, STATES, json_lines, reports
from tests.tiny_encoder import build_tiny_encoder

TRAINING = 180_000  # milliseconds


def upload(page, name, content):
    page.get_by_role("link", name="Documents").first.click()
    page.get_by_role("link", name="Import", exact=True).click()
    page.get_by_label("Choose files").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )
    if page.wait_for_selector("#start").is_disabled():
        return page.locator("main").inner_text()
    page.get_by_role("button", name="Start the import").click()
    job = page.locator("[data-import]", has_text=name)
    expect(job).to_have_attribute("data-state", re.compile("done|failed"), timeout=60_000)
    return job.inner_text()


def invite(manager, new_page, address, name, role):
    manager.get_by_role("link", name="Settings", exact=True).click()
    manager.get_by_role("link", name="Members", exact=True).click()
    manager.get_by_label("Username").fill(name)
    manager.locator("#id_role").select_option(label=role)
    manager.get_by_role("button", name="Add member").click()
    page = new_page(address)
    choose_password(page, manager.get_by_label(f"Link for {name}").input_value())
    expect(page.get_by_role("heading", name="Faults")).to_be_visible()
    return Annotating(page)


def retrain(page, number):
    page.get_by_role("link", name="Models", exact=True).click()
    page.get_by_role("button", name="Retrain" if number > 1 else "Train", exact=True).click()
    expect(page.locator("[data-state=queued], [data-state=running]").first).to_be_visible()
    expect(page.get_by_role("button", name="Retrain")).to_be_enabled(timeout=TRAINING)
    for model in ("Joint extractor", "Bag model"):
        expect(page.get_by_role("row", name=f"{model} v{number}")).to_contain_text("In use")


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return started.value.path().read_text("utf-8-sig")


def part_and_state(text):
    return tuple(next(word for word in words if word in text) for words in (PARTS, STATES))


def in_seed(line):
    part, state = part_and_state(line["text"])
    return (PARTS.index(part) + STATES.index(state)) % 2


def sign_in(page, address, name, password):
    page.goto(address)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in").click()


def named(triples):
    return [(triple["h"]["name"], triple["t"]["name"]) for triple in triples]


def test_the_loop(new_page, tmp_path):
    lines = reports()
    seed = list(filter(in_seed, lines))
    # These state only facts that the seed lacks, so the export shows where each came from.
    unlabelled = [line["text"] for line in lines if line not in seed and "检查" in line["text"]]
    encoder = build_tiny_encoder(tmp_path / "encoder", [line["text"] for line in lines])
    site = Site(tmp_path / "home", TRIPLELOOM_ENCODER=str(encoder))

    with site.serving() as server:
        manager = new_page(server.address)
        manager.goto(re.search(r"http\S+/welcome/\S+", server.printed)[0])
        manager.get_by_label("Username").fill("manager")
        for field in manager.locator("[type=password]").all():
            field.fill(PASSWORD)
        manager.get_by_role("button", name="Create account").click()
        manager.get_by_label("Name", exact=True).fill("Faults")
        manager.get_by_text("Equipment faults").click()
        manager.get_by_role("button", name="Create project").click()
        roles = {"first": "Annotator", "second": "Annotator", "reviewer": "Reviewer"}
        first, second, reviewer = (
            invite(manager, new_page, server.address, *r) for r in roles.items()
        )

        assert "broken.jsonl, line 2:" in upload(manager, "broken.jsonl", b'{"text": "a"}\n{"text"')
        assert f"Triples: {len(seed)}." in upload(manager, "seed.jsonl", json_lines(*seed))
        plain = "".join(f"# {n}\n{text}\n" for n, text in enumerate(unlabelled))
        assert f"passages: {len(unlabelled)}." in upload(manager, "text.txt", plain.encode("gbk"))

        labelled = []
        for annotator in (first, second):
            annotator.page.get_by_role("link", name="Label", exact=True).click()
            for turn in range(2):
                labelled.append(part_and_state(annotator.text))
                expect(annotator.page.locator("[data-part=triples] li")).to_have_count(0)
                annotator.drag(*labelled[-1])
                annotator.press("2" if turn and annotator is second else "1")
                annotator.save()
        assert labelled[:2] == labelled[2:]
        assert json.loads(site.run("status", "faults", "--json"))["disputed"] == 1
        reviewer.page.get_by_role("navigation").get_by_role("link", name="Adjudicate").click()
        reviewer.page.locator(".option").first.wait_for()
        reviewer.press("1")
        reviewer.save()

        retrain(manager, 1)
        reviewer.page.get_by_role("link", name="Review", exact=True).click()
        reviewer.page.get_by_role("link", name="By fact").click()
        judged = {}
        for key in "ar":
            card = reviewer.page.locator("fact-card:not(.waiting)")
            text = card.locator(".text > span").text_content()
            judged[key] = text, tuple(card.locator(".question .name").all_inner_texts())
            reviewer.save(key)
        (accepted_in, accepted), (rejected_in, rejected) = judged.values()
        assert accepted == part_and_state(accepted_in)
        retrain(manager, 2)

        manager.get_by_role("link", name="Graph", exact=True).click()
        rows = csv.DictReader(download(manager, "Download CSV").splitlines())
        exported = {(row["head"], row["tail"]) for row in rows if row["relation"] == FAULT}
        from_seed = {pair for line in seed for pair in named(line["spo_list"])}
        assert exported - from_seed == {*labelled, accepted}
        assert rejected not in exported
        script = download(manager, "Download Cypher")
        assert accepted_in in script
        assert rejected_in not in script
        workers = psutil.Process(server.pid).children()

    assert len(workers) == 2
    assert not any(worker.is_running() for worker in workers)
    for kind in ("joint", "bag"):
        newest = max(
            tmp_path.glob(f"home/files/models/*-{kind}*.zip"), key=lambda p: p.stat().st_mtime
        )
        records = map(
            json.loads, zipfile.Path(newest, "snapshot.jsonl").read_text("utf-8").splitlines()
        )
        snapshot = {record["text"]: record for record in records}
        assert named(snapshot[accepted_in]["spo_list"]) == [accepted]
        assert named(snapshot[rejected_in]["rejected"]) == [rejected]
        assert (snapshot[rejected_in]["spo_list"], snapshot[rejected_in]["complete"]) == ([], False)


def test_the_demo_carries_on_with_the_same_data_and_replaces_a_dead_worker(new_page, tmp_path):
    site = Site(tmp_path, TRIPLELOOM_ENCODER=str(tmp_path / "missing"))
    with site.serving("demo") as server:
        passwords = dict(re.findall(r"^  (\w+) +(\w+)$", server.printed, re.MULTILINE))
        page = new_page(server.address)
        sign_in(page, "/p/sample/label/", "annotator1", passwords["annotator1"])
        expect(page.get_by_text("a model wrote this text")).to_be_visible()
        page.locator("[data-at]").first.wait_for()
        Annotating(page).save("0")
    with site.serving("demo") as server:
        assert all(password in server.printed for password in passwords.values())
        for worker in psutil.Process(server.pid).children():
            worker.kill()
        page.goto(f"{server.address}/p/sample/work/")
        expect(page.get_by_text("Waiting for others")).to_have_count(1)
        page.context.clear_cookies()
        sign_in(page, f"{server.address}/p/sample/models/", "manager", passwords["manager"])
        expect(page.get_by_text("could not be downloaded").first).to_be_visible(timeout=TRAINING)
        expect(page.get_by_role("row", name="Bag model v1")).to_be_visible()
