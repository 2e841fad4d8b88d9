import csv
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotator.actions.priorities import reorder
from annotator.actions.review import unreviewed
from annotator.models import Passage
from annotator.models.sql import rows
from annotator.queries.review.filters import Wanted
from annotator.queries.review.history import pace
from annotator.queries.review.queue import matching
from tests.cast import facts, load, make_project, propose, version
from tests.texts import PARTS, STATES, fault, record

SCORES = {("阀门", "卡滞"): 0.95, ("齿轮", "断裂"): 0.7, ("风扇", "松动"): 0.5}


def add(project, model, part, state, score, name="reports.jsonl", before=""):
    text = f"{before}{part}{state}。"
    load(project, text, name=name)
    passage = project.passages.get(text=text)
    propose(project, model, passage, fault(text, part, state), best=score)
    return passage, fault(text, part, state)


@pytest.fixture
def queue(project, joint):
    bag = version(project, "bag")
    return [
        add(project, bag if score == 0.7 else joint, *names, score, name=f"{names[0]}.jsonl")
        for names, score in SCORES.items()
    ]


def first_head(person, view="review_facts", **query):
    context = person.open(view, **query).context
    return (
        context["lead"]["triple"]["head"] if view == "review_facts" else context["passage"].text[:2]
    )


@pytest.mark.parametrize("view", ["review", "review_facts"])
@pytest.mark.parametrize(
    ("query", "head"),
    [
        ({}, "阀门"),
        ({"order": "informative"}, "风扇"),
        ({"model": "bag"}, "齿轮"),
        ({"entity": "松 动"}, "风扇"),
        ({"document": "齿轮.JSONL"}, "齿轮"),
        ({"most": 0.6}, "风扇"),
        ({"least": 0.6, "order": "informative"}, "齿轮"),
    ],
)
def test_the_order_and_the_filters_choose_what_comes_first(queue, reviewer, view, query, head):
    assert first_head(reviewer, view, **query) == head


def test_a_filter_that_matches_nothing_or_is_no_number_says_so(project, queue, reviewer):
    relation = project.catalogue.relations.by_name["组成"].pk
    assert "matches the filters" in reviewer.open("review", relation=relation).text
    assert "Lowest score: Enter a number." in reviewer.open("review_facts", least="高").text


def test_a_fact_that_the_graph_has_goes_last(project, queue, reviewer):
    text = "又是阀门卡滞。"
    load(project, record(text, fault(text, "阀门", "卡滞")))
    assert first_head(reviewer) == "齿轮"


def test_a_fact_comes_with_its_passages_and_to_one_reviewer_only(
    project, joint, queue, reviewer, manager
):
    weaker, better = (add(project, joint, "阀门", "卡滞", s, before=f"{s}")[0] for s in (0.8, 0.9))
    card = reviewer.open("review_facts").context
    assert [other["passage"] for other in card["others"]] == [better, weaker]
    assert first_head(manager) == "齿轮"


@pytest.mark.parametrize("view", ["review_ahead", "fact_ahead"])
def test_what_is_fetched_ahead_is_held_until_the_hold_runs_out(queue, reviewer, manager, view):
    assert "齿轮" in reviewer.open(view, queue[0][0].pk).text
    reviewer.open("review", entity="齿轮")  # another tab
    assert first_head(manager, "review") == "风扇"
    Passage.objects.update(held_until=timezone.now() - timedelta(seconds=1))
    assert first_head(manager, "review") == "阀门"


def test_later_moves_on_and_a_reload_brings_it_back(queue, reviewer):
    claim = reviewer.open("review_facts").context["claim"]
    after = reviewer.send("review_facts", choice="later", claim=claim, lead=queue[0][0].pk)
    assert after.context["lead"]["triple"]["head"] == "齿轮"
    assert reviewer.review(queue[0][0]).context["passage"] == queue[1][0]
    assert (first_head(reviewer), first_head(reviewer, "review")) == ("阀门", "阀门")


def test_the_hours_left_follow_the_pace_without_breaks(project, joint, reviewer):
    items = [add(project, joint, part, state, 0.9) for part in PARTS[:4] for state in STATES]
    assert not pace(project).measured
    for passage, triple in items[:22]:
        reviewer.judge(passage, triple, "accept")
    for n, pk in enumerate(project.verdicts.order_by("id").values_list("pk", flat=True)):
        moment = timezone.now().replace(microsecond=0) + timedelta(seconds=90 * n, hours=n > 10)
        project.verdicts.filter(pk=pk).update(created_at=moment)
    assert pace(project).seconds == pytest.approx(90, abs=1)
    assert "about 3 min" in reviewer.open("dashboard").text


def test_the_unreviewed_leave_marked_with_a_judged_samples_precision(
    project, joint, manager, monkeypatch
):
    monkeypatch.setattr(unreviewed, "SAMPLE_SIZE", 4)
    for n, part in enumerate(PARTS):
        add(project, joint, f"={part}", "磨损", 0.9 if n else 0.3)
    manager.press("unreviewed", least=0.5)
    assert "have it judged first" in manager.open("export_unreviewed").text
    for choice in ("accept", "accept", "accept", "reject"):
        passage = manager.open("review_facts", sample=1).context["lead"]["passage"]
        manager.judge(passage, passage.proposals.get().triple(project.catalogue), choice)
    response = manager.open("export_unreviewed")
    lines = list(csv.DictReader(response.getvalue().decode("utf-8-sig").splitlines()))
    assert "UNREVIEWED" in response["Content-Disposition"]
    figures = ("status", "estimated_precision", "precision_low", "precision_high", "sample")
    assert [[row[name] for name in figures] for row in lines] == 3 * [
        ["UNREVIEWED", "0.75", "0.3", "0.95", "4"]
    ]
    assert all(row["head"].startswith("'=") for row in lines)
    assert len(facts(project)) == 3

    add(project, joint, "水泵", "过热", 0.9)
    assert "Draw a new one" in manager.open("unreviewed").text
    assert "have it judged first" in manager.open("export_unreviewed").text


def test_labelling_can_go_by_doubt_with_the_reserved_mixed_in(project, first):
    load(project, *(f"第{n}段。" for n in range(6)))
    load(project, "留作验证。", split="validation")
    for n in range(6):
        project.passages.filter(text=f"第{n}段。").update(doubt=n / 10)
    project.informative_labelling = True
    reorder(project)
    order = [first.label().passage.text[1] for _ in range(7)]
    assert "".join(order) == "543作210"


def test_a_bag_leads_with_its_best_sentence(project, joint, reviewer):
    for support in (0.1, 0.95, 0.5):
        passage, _ = add(project, joint, "阀门", "卡滞", 0.8, before=str(support))
        passage.proposals.update(support=support)
    card = reviewer.open("review_facts").context
    texts = [shown["passage"].text[:3] for shown in (card["lead"], *card["others"])]
    assert texts == ["0.9", "0.5", "0.1"]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by its statistics")
@pytest.mark.parametrize("query", ["", "?order=informative", "?sample=1"])
@pytest.mark.parametrize("view", ["review", "review_facts"])
def test_only_finding_the_next_item_walks_the_queue_and_it_sorts_nothing(
    project, queue, reviewer, view, query
):
    project.proposals.update(drawn=True)
    with CaptureQueriesContext(connection) as captured:
        reviewer.get(reviewer.url(view) + query, follow=True)
    asked = [q["sql"] for q in captured if 'FROM "annotator_proposal"' in q["sql"]]
    plans = [" ".join(row[3] for row in rows(f"EXPLAIN QUERY PLAN {sql}", None)) for sql in asked]
    [walk] = [plan for plan in plans if re.search(r"proposal_(queue|by_doubt|drawn)|SCAN", plan)]
    assert "TEMP B-TREE" not in walk


@pytest.mark.parametrize("few", [0, 2000])
def test_a_filter_finds_later_proposals_and_no_other_projects(
    project, joint, queue, few, monkeypatch
):
    monkeypatch.setattr("annotator.queries.review.filters.FEW", few)
    other = make_project("other")
    add(other, None, "风扇", "卡滞", 0.99, name="风扇.jsonl")

    def scores(**wanted):
        return [proposal.score for proposal in matching(project, Wanted(**wanted))]

    assert scores(entity="风扇") == scores(document="风扇") == [0.5]
    assert scores(model="imported") == []
    add(project, joint, "风扇", "断裂", 0.6)
    assert scores(entity="风扇") == [0.6, 0.5]
