"""Long lists. Here a list of more than five rows is long, and a search has no time to spare."""

import re
from html import unescape

import pytest

from annotator.queries import paging, stretches
from tests.annotator.api.conftest import Script
from tests.cast import load

RARE = [3, 4, 58, 119]


@pytest.fixture(autouse=True)
def long_lists(monkeypatch, project):
    monkeypatch.setattr(paging, "FEW", 5)
    monkeypatch.setattr(stretches, "_SECONDS", 0)
    monkeypatch.setattr(paging.Listing.__init__, "__defaults__", (None, (), None, False, 30))
    load(project, *({"text": f"第{n}条{'罕见' * (n in RARE)}记录。"} for n in range(120)))


def numbers(rows):
    return [int(re.search(r"\d+", text).group()) for text in rows]


def shown(response):
    return numbers(passage.text for passage in response.context["page"])


def follow(person, response, pattern):
    found = re.search(pattern, response.text)
    return found and person.get(response.request["PATH_INFO"] + unescape(found.group(1)))


def press(person, response, label):
    response = follow(person, response, rf'href="([^"]*)">{label}</a>')
    return response and waited_for(person, response)


def waited_for(person, response):
    while later := follow(person, response, r'hx-get="([^"]*)" hx-trigger="load"'):
        response = later
    return response


def test_a_long_list_is_read_forwards_and_backwards(manager):
    first = waited_for(manager, manager.open("passages"))
    assert (shown(first), press(manager, first, "Previous")) == (list(range(50)), None)
    second = press(manager, first, "Next")
    assert shown(second) == list(range(50, 100))
    assert shown(press(manager, second, "Previous")) == list(range(50))
    last = press(manager, first, "Last page")
    assert (shown(last), press(manager, last, "Next")) == (list(range(70, 120)), None)
    assert shown(press(manager, last, "Previous")) == list(range(20, 70))


def test_a_search_goes_on_by_itself_and_gives_no_count_before_it_knows(manager):
    first = manager.open("passages", text="罕见")
    assert (shown(first), first.context["page"].count) == (RARE[:2], None)
    done = waited_for(manager, first)
    assert (shown(done), done.context["page"].count) == (RARE, 4)


def test_an_address_cannot_bring_in_rows_that_do_not_pass(manager, project):
    every = list(project.passages.order_by("pk").values_list("pk", flat=True))
    response = manager.open("passages", text="罕见", found=every[:5], after=every[-1])
    assert shown(response) == RARE[:2]


def test_a_script_that_follows_next_gets_every_row_once(manager):
    script = Script(manager)
    for query, expected in (("page_size=25", list(range(120))), ("text=%E7%BD%95%E8%A7%81", RARE)):
        address, texts = f"passages/?{query}", []
        while address:
            page = script.get(address.removeprefix("http://testserver"))
            assert page["count"] in (None, len(expected))
            address, texts = page["next"], texts + [row["text"] for row in page["results"]]
        assert numbers(texts) == expected
    assert numbers(r["text"] for r in script.list("passages/?before=end&page_size=2")) == [118, 119]
    third = script.get("passages/?page=3&page_size=50")
    assert (third["count"], len(third["results"]), third["next"]) == (120, 20, None)
    for wrong in ("passages/?page=101", "proposals/?past=1", "passages/?page_size=0"):
        script.get(wrong, 400)


def test_after_narrows_any_list_however_it_is_paged(project, manager):
    script, newest = Script(manager), project.passages.order_by("-id")[5].pk
    page = script.get(f"passages/?after={newest}&page_size=3")
    following = script.get(page["next"].removeprefix("http://testserver"))
    second = script.get(f"passages/?after={newest}&page_size=3&page=2")
    assert (page["count"], following["count"], following["results"]) == (5, 5, second["results"])
    assert script.get("proposals/?after=1")["results"] == []


def test_a_yes_or_no_filter_takes_nothing_else(manager):
    script = Script(manager)
    assert [len(script.list(f"imports/?undone={word}")) for word in ("false", "true")] == [1, 0]
    assert "undone" in script.get("imports/?undone=maybe", 400)["invalid"]
