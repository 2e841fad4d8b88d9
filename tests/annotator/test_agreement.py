import json
import random
from io import StringIO
from itertools import combinations

import pytest
from django.core.management import call_command
from django.db import transaction
from sklearn.metrics import cohen_kappa_score

from annotator.actions.agreement import agreement
from annotator.models import AgreementSoFar, Annotation
from annotator.queries.agreement import catch_up, not_yet_summed
from extraction.types import Mention, Triple
from tests.cast import load, make_project
from tests.texts import BEARING, LEAK, MEASURE, MEASURE_FAULT, PUMP, record

AS_MEASURE = Triple(PUMP.head._replace(type=MEASURE), MEASURE_FAULT, PUMP.tail)


def reported(project):
    output = StringIO()
    call_command("status", project.slug, json=True, stdout=output)
    return {tuple(pair["annotators"]): pair for pair in json.loads(output.getvalue())["agreement"]}


def test_figures_equal_a_count_made_apart(db):
    draw = random.Random(1)
    marked = {name: set() for name in "abc"}
    lines = []
    for number in range(40):
        for name in "abc" if number % 5 else "ab":
            triples = {
                Triple(
                    Mention(h, h + 1, draw.choice("XXXY")),
                    draw.choice("pppqr"),
                    Mention(t, t + 1, "X"),
                )
                for h, t in draw.sample([(0, 1), (2, 3), (4, 5), (5, 4)], draw.randint(0, 3))
            }
            marked[name] |= {(number, triple) for triple in triples}
            lines.append(record(f"甲乙丙丁戊己{number}", *triples, annotator=name))
    project = make_project("three", "empty", annotators=3)
    load(project, *lines, extend_ontology=True)

    for pair in combinations("abc", 2):
        one, other = ({(n, t) for n, t in marked[p] if n % 5 or "c" not in pair} for p in pair)
        mentions = [{(n, m) for n, t in side for m in (t.head, t.tail)} for side in (one, other)]
        links = [
            {(n, t.head[:2], t.tail[:2]): t.relation for n, t in side} for side in (one, other)
        ]
        both = sorted(links[0].keys() & links[1].keys())
        assert reported(project)[pair] == {
            "annotators": list(pair),
            "passages": 32 if "c" in pair else 40,
            "triple_f1": pytest.approx(2 * len(one & other) / (len(one) + len(other))),
            "mention_f1": pytest.approx(
                2 * len(mentions[0] & mentions[1]) / sum(map(len, mentions))
            ),
            "relation_kappa": pytest.approx(
                cohen_kappa_score(*([s[k] for k in both] for s in links))
            ),
        }


def test_a_correction_does_not_improve_agreement(project, first, second):
    load(project, LEAK)
    first.label(PUMP, BEARING)
    second.submit(second.label(PUMP), PUMP, BEARING, revision=1)
    assert reported(project)["first", "second"]["triple_f1"] == pytest.approx(2 / 3)


def test_the_page_links_confusions_and_sets_assisted_work_apart(project, first, second, reviewer):
    load(project, LEAK)
    first.label(PUMP)
    second.label(AS_MEASURE)
    load(project, record("轴承磨损。水泵漏水", PUMP), "水泵漏水，轴承磨损了。")
    first.label(PUMP)
    second.label(PUMP)
    page = reviewer.open("agreement")
    assert [(row["passages"], row["triple_f1"]) for row in page.context["pairs"]] == [(2, 0.5)]
    assert [(row["passages"], row["triple_f1"]) for row in page.context["unassisted"]] == [(1, 0)]
    assert "Performance measure ↔ Part" in page.text
    assert reviewer.url("comparison", project.passages.get(text=LEAK).pk) in page.text
    assert [(pace.name, pace.passages) for pace in page.context["paces"]] == [
        ("first", 2),
        ("second", 2),
    ]


def test_a_passage_still_being_labelled_is_no_example(project, first, second, reviewer):
    project.annotators = 3
    project.save()
    load(project, LEAK)
    first.label(PUMP)
    second.label(AS_MEASURE)
    assert [examples for *_, examples in reviewer.open("agreement").context["confusions"]] == [
        [],
        [],
    ]


def test_stored_sums_give_what_a_fresh_count_does(project, first, second, monkeypatch):
    monkeypatch.setattr("annotator.actions.agreement._WORTH_STORING", 1)

    def newly_read():
        caught = catch_up(project)
        with transaction.atomic():
            AgreementSoFar.objects.all().delete()
            assert caught.report == catch_up(project).report
            transaction.set_rollback(True)
        agreement(project)
        return caught.newly_read

    load(project, LEAK, "水泵漏水，轴承磨损了。")
    first.label(PUMP)
    mine = first.label(PUMP)
    assert newly_read() == 2
    second.label(AS_MEASURE)
    assert (newly_read(), newly_read()) == (1, 0)
    first.submit(mine, AS_MEASURE, revision=1)  # a correction
    assert newly_read() == 0

    late = second.label(PUMP)  # on a machine whose clock is behind
    Annotation.objects.filter(pk=late.pk).update(state="claimed", submitted_at=mine.claimed_at)
    agreement(project)
    Annotation.objects.filter(pk=late.pk).update(state="submitted")
    assert newly_read() == 4
    Annotation.objects.filter(pk=mine.pk).update(first_labels=json.loads(first.packed([])))
    assert newly_read() == 4
    Annotation.objects.filter(pk=late.pk).delete()
    assert newly_read() == 3


def test_a_large_import_sums_its_own_annotations(project, monkeypatch):
    monkeypatch.setattr("annotator.actions.agreement._WORTH_STORING", 1)
    monkeypatch.setattr("annotator.actions.agreement._TOO_MANY_FOR_A_PAGE", 1)
    load(project, *(record(LEAK, PUMP, annotator=name) for name in "ab"))
    caught = catch_up(project)
    assert (caught.report.submissions, caught.newly_read, not_yet_summed(project)) == (2, 0, 0)
