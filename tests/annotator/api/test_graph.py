from urllib.parse import quote

import pytest

from tests.cast import facts, load
from tests.texts import BEARING, FAULT, LEAK, PART, PART_OF, PUMP, STATE, record, reports


@pytest.fixture
def own(project, script, manager):
    load(project, record(LEAK, PUMP, BEARING), record(LEAK + "！", PUMP))
    return script(manager)


def entity(own, name):
    [found] = own.list(f"entities/?name={quote(name)}")
    return found["id"]


def test_lists_come_in_pages_at_a_fixed_number_of_queries(
    project, own, django_assert_max_num_queries
):
    load(project, *reports()[:40])
    seen, address = [], own.root + "facts/?page_size=15"
    own.get("")
    while address:
        with django_assert_max_num_queries(4):
            page = own.get(address.removeprefix("http://testserver"))
        seen += [(f["head"]["name"], f["relation"], f["tail"]["name"]) for f in page["results"]]
        address = page["next"]
    assert sorted(seen) == facts(project)
    assert len(seen) > 15


def test_facts_are_filtered_and_show_their_evidence(own):
    [fact] = own.list("facts/?min_evidence=2")
    assert own.list(f"facts/?entity={entity(own, '漏水')}&head_type={quote(PART)}") == [fact]
    assert own.list(f"facts/?relation={quote(PART_OF)}") == []
    own.get("facts/?relation=nothing", 422)
    own.get("entities/?type=nothing", 422)
    evidence = own.list(f"facts/{fact['id']}/evidence/")
    assert [row["quote"]["text"] for row in evidence] == [LEAK, LEAK + "！"]
    exported = own.get("exports/csv/?min_evidence=2")
    assert ("水泵" in exported, exported.count("\n")) == (True, 2)
    own.get("exports/jsonl/?min_evidence=2", 422)


def test_entities_are_edited_and_the_edits_undone(project, own):
    pump, bearing = entity(own, "水泵"), entity(own, "轴承")
    own.post(f"entities/{pump}/rename/", name="冷却水泵")
    alias = own.post(f"entities/{pump}/aliases/", name="泵浦")["other"]
    assert entity(own, "泵浦") == pump
    own.send("DELETE", f"aliases/{alias}/")
    merge = own.post(f"entities/{bearing}/merge/", into=pump)
    assert own.get(f"entities/{bearing}/")["facts"] == 2
    assert own.post(f"edits/{merge['id']}/undo/")["undone"]
    [fact] = own.list("facts/?min_evidence=2")
    second = own.list(f"facts/{fact['id']}/evidence/")[1]["id"]
    own.post(f"entities/{pump}/split/", name="副泵", evidence=[second])
    assert {head for head, _, _ in facts(project)} == {"冷却水泵", "副泵", "轴承"}


def test_facts_are_asserted_and_retracted_within_the_ontology(project, own):
    ends = {"head": {"name": "阀门", "type": PART}, "tail": {"name": "卡滞", "type": STATE}}
    own.post("rulings/", 422, relation=PART_OF, holds=True, **ends)
    own.post("rulings/", 201, relation=FAULT, holds=True, **ends)
    ruling = own.post(f"facts/{own.list('facts/?min_evidence=2')[0]['id']}/retract/")
    assert [head for head, _, _ in facts(project)] == ["轴承", "阀门"]
    own.send("DELETE", f"rulings/{ruling['id']}/", status=204)
    assert len(facts(project)) == 3


def test_likely_duplicates_are_listed_until_they_are_kept_apart(own):
    for name in ("冷却水泵", "冷却-水泵"):
        ends = {"head": {"name": name, "type": PART}, "tail": {"name": "漏水", "type": STATE}}
        last = own.post("rulings/", 201, relation=FAULT, holds=True, **ends)["head"]["id"]
    pair = own.get("entities/duplicates/")["pairs"][0]
    assert last in (pair["entity"], pair["other"])
    own.post(f"entities/{pair['entity']}/keep-apart/", other=pair["other"])
    assert pair not in own.get("entities/duplicates/")["pairs"]
