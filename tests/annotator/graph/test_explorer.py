from itertools import combinations
from xml.etree import ElementTree

from annotator.actions.base import writing
from annotator.actions.review.proposals import replace_proposals
from annotator.actions.review.verdicts import record_verdict
from annotator.queries.graph.names import search
from extraction.types import Prediction, Triple
from tests.cast import load, make_project, version
from tests.firms import FIRM, SUPPLIES, fact_between, named, state, stating, tabulate
from tests.texts import mention

CHAIN = [("甲", SUPPLIES, "乙"), ("乙", SUPPLIES, "丙"), ("丙", SUPPLIES, "丁")]


def shown(page):
    return {box.name for box in page.context["picture"].boxes}


def test_search_finds_parts_of_names_and_aliases_whole_names_first(project, reviewer):
    tabulate(
        project,
        *((f"Pump {n}", SUPPLIES, "Main PUMP works") for n in range(3)),
        ("pump", "Owns", "100%水泵厂"),
    )
    reviewer.press("add_alias", named(project, "pump").pk, name="泵业")

    def found(text):
        return [(hit.entity.name, hit.alias) for hit in search(project, text, 3)]

    assert found("ｐｕ mp") == [("pump", ""), ("Main PUMP works", ""), ("Pump 0", "")]
    assert found("泵") == [("100%水泵厂", ""), ("pump", "泵业")]
    assert (found("%"), found("_"), found(" ")) == ([("100%水泵厂", "")], [], [])
    assert "100%水泵厂" in reviewer.open("graph", q="水泵").text


def test_a_picture_expands_and_narrows(project, reviewer):
    state(project, *CHAIN, tag="一号舰")
    state(
        project,
        ("乙", SUPPLIES, "丙", "乙又向丙供货。"),
        ("戊", "Cooperates_with", "乙"),
        name="more.jsonl",
    )

    def around(**query):
        return "".join(
            sorted(
                shown(reviewer.open("entity", named(project, "乙").pk, **query)),
                key="甲乙丙丁戊".index,
            )
        )

    assert around() == "甲乙丙戊"
    assert around(open=named(project, "丙").pk) == around(depth=2) == "甲乙丙丁戊"
    assert around(relation=SUPPLIES) == around(tag="一号舰") == "甲乙丙"
    assert around(direction="in", depth=3) == "甲乙戊"
    assert around(min_evidence=2) == "乙丙"
    assert around(min_evidence=2, tag="一号舰") == around(type="Product") == "乙"
    assert (
        around(open="9" * 30, depth="²", relation="gone", at="-1", min_evidence="x") == "甲乙丙戊"
    )

    overview = reviewer.open("graph", tag="一号舰").context
    assert (overview["entities"], overview["facts"]) == (4, 3)
    assert [(e.name, count) for e, _, count in reviewer.open("graph").context["best"][:2]] == [
        ("乙", 3),
        ("丙", 2),
    ]
    listed = reviewer.open("facts", entity=named(project, "乙").pk, name="丙").context["rows"]
    assert [(row["fact"].tail.name, row["fact"].count) for row in listed] == [("丙", 2)]


def test_a_hub_stays_readable_and_says_what_it_leaves_out(
    project, reviewer, django_assert_max_num_queries
):
    tabulate(
        project,
        *((f"第{n}家供应商", SUPPLIES, "总装厂") for n in range(5000)),
        ("总装厂", "Owns", "分厂"),
    )
    hub = named(project, "总装厂").pk
    with django_assert_max_num_queries(18):
        page = reviewer.open("entity", hub)
    boxes = page.context["picture"].boxes
    assert {"分厂", "4,977 more"} < shown(page)
    for first, second in combinations(boxes, 2):
        apart, room = first.at - second.at, (first.size + second.size) / 2
        assert abs(apart.real) > room.real or abs(apart.imag) > room.imag
    assert reviewer.get(boxes[-1].href).context["page"].count == 5000


def test_the_shortest_path_follows_arrows_and_avoids_hubs(project, reviewer):
    tabulate(project, *CHAIN, ("总部", "Owns", "甲"), ("总部", "Owns", "丁"))

    def through(start, goal, **query):
        ends = {"from": named(project, start).pk, "to": named(project, goal).pk}
        paths = reviewer.open("path", **ends, **query).context.get("paths") or []
        return [[step[3].name for step in path] for path in paths]

    assert through("甲", "丁") == [["总部", "丁"]]
    assert through("甲", "丁", avoid=named(project, "总部").pk) == [["乙", "丙", "丁"]]
    assert (
        through("甲", "丁", direction="out")
        == through("甲", "丁", relation=SUPPLIES)
        == [["乙", "丙", "丁"]]
    )
    assert through("丁", "甲", direction="in") == [["丙", "乙", "甲"]]
    assert through("丁", "甲", direction="out") == through("甲", "甲") == []


def test_a_fact_shows_its_passages_who_approved_them_and_which_model_proposed(
    project, reviewer, first, second
):
    load(project, *(stating(*CHAIN[0]) | {"annotator": name} for name in ("first", "second")))
    load(project, "<b>甲向乙供货。", name="later.jsonl")
    tabulate(project, CHAIN[0])
    passage = project.passages.latest("pk")
    triple = Triple(mention(passage.text, "甲", FIRM), SUPPLIES, mention(passage.text, "乙", FIRM))
    with writing(project):
        replace_proposals(
            project, version(project, "joint", 4), {passage.pk: [Prediction(triple, 0.75)]}
        )
        record_verdict(project, reviewer.user, passage, triple, True)
    text = reviewer.open("fact", fact_between(project, "甲", "乙").pk).text
    for part in (
        *("Evidence: 3", "Labelled by first, second", "known.csv, line 2", "later.jsonl, line 1"),
        *("&lt;b&gt;<mark>甲</mark>向<mark>乙</mark>", "Accepted by reviewer"),
        "Joint extractor, version 4, score 0.75",
    ):
        assert part in text


def test_the_downloaded_picture_stands_alone_whatever_the_names(project, reviewer):
    name = '<script>"&\x01\n/𠮷'
    tabulate(project, (name, SUPPLIES, name), (name, SUPPLIES, "乙"), (name, "Owns", "乙"))
    svg = ElementTree.fromstring(
        reviewer.open("entity", named(project, name).pk, file="svg").getvalue()
    )
    texts = {node.text for node in svg.findall(".//{*}text")}
    assert {'<script>"&  /𠮷', "乙", project.catalogue.types.by_name[FIRM].label} <= texts
    assert not svg.findall(".//{*}a") + svg.findall(".//{*}script")


def test_another_projects_entities_cannot_be_reached(project, reviewer):
    other = make_project("other", "supplier-network")
    tabulate(other, ("机密", SUPPLIES, "甲"))
    tabulate(project, CHAIN[0])
    secret, own = named(other, "机密").pk, named(project, "甲").pk
    assert reviewer.open("entity", secret).status_code == 404
    assert reviewer.open("fact", other.facts.get().pk).status_code == 404
    assert reviewer.press("merge", own, other=secret, keep=own).status_code == 404
    for page in (
        reviewer.open("entity", own, open=secret, at=secret),
        reviewer.open("path", **{"from": secret, "to": own, "avoid": secret}),
        reviewer.open("merge", own, other=secret),
        reviewer.open("facts", entity=secret),
        reviewer.open("find", q="机"),
    ):
        assert "机密" not in page.text
