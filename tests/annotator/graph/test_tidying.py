import pytest

from annotator.actions.base import writing
from annotator.actions.graph.evidence import add_rows
from annotator.actions.graph.merging import add_aliases, add_names
from annotator.actions.graph.rulings import withdraw_ruling
from annotator.queries.distant import distant_set
from annotator.queries.graph.duplicates import duplicates
from annotator.queries.suggestions import known_mentions
from extraction.likeness import alike
from extraction.types import Entity, Fact
from tests.cast import facts, load
from tests.firms import FIRM, SUPPLIES, fact_between, named, state, stating, tabulate

BOTH = [("宝山钢铁", SUPPLIES, "江南造船"), ("宝钢", SUPPLIES, "江南造船")]


def undo_last(person):
    return person.press("undo_edit", person.project.edits.filter(undone=False).latest("pk").pk)


def merge(person, name, into, **more):
    entity, kept = named(person.project, name), named(person.project, into)
    return person.press("merge", entity.pk, other=kept.pk, keep=kept.pk, **more)


def download(manager):
    return manager.open("export", "csv").getvalue()


def test_spellings_of_one_name_are_one_entity(project):
    state(
        project,
        *((name, SUPPLIES, "江南造船") for name in ("ABB Marine", "ａｂｂ marine", "ABBMarine")),
    )
    assert facts(project) == [("ABB Marine", SUPPLIES, "江南造船")]
    assert project.facts.get().sources == 3


def test_a_renamed_entity_keeps_its_id_and_answers_to_both_names(project, reviewer):
    state(project, BOTH[1])
    uid = named(project, "宝钢").uid
    page = reviewer.press("rename", named(project, "宝钢").pk, name=" 宝山钢铁 ")
    assert "Renamed “宝钢” to “宝山钢铁”" in page.text
    state(project, BOTH[0], name="later.jsonl")
    assert (facts(project), project.facts.get().head.uid) == (BOTH[:1], uid)
    undo_last(reviewer)
    assert facts(project) == BOTH


@pytest.mark.parametrize("view", ["rename", "add_alias"])
def test_taking_anothers_name_leads_to_the_merge_page_and_merges_nothing(project, reviewer, view):
    state(project, *BOTH)
    page = reviewer.press(view, named(project, "宝钢").pk, name="宝山钢铁")
    assert page.context["other"] == named(project, "宝山钢铁")
    assert facts(project) == BOTH
    for name in (" ", "长" * 501):
        assert "Type a name" in reviewer.press(view, named(project, "宝钢").pk, name=name).text
    assert not project.edits.exists()


def test_undoing_a_merge_or_a_split_gives_the_same_export_as_before(project, manager):
    state(project, *BOTH, ("宝钢", "Owns", "梅山钢铁"))
    before = download(manager)
    merge(manager, "宝钢", "宝山钢铁")
    assert facts(project) == [("宝山钢铁", "Owns", "梅山钢铁"), BOTH[0]]
    assert manager.open("entity", named(project, "宝钢").pk).context["entity"].name == "宝山钢铁"
    manager.press("remove_alias", named(project, "宝钢").pk)
    assert download(manager) == before
    assert "Undo that one first" in manager.press("undo_edit", project.edits.earliest("pk").pk).text
    undo_last(manager)
    undo_last(manager)
    assert download(manager) == before

    owning = fact_between(project, "宝钢", "梅山钢铁").evidence.get()
    manager.press("split", named(project, "宝钢").pk, name="宝钢集团", evidence=owning.pk)
    assert facts(project) == [*BOTH, ("宝钢集团", "Owns", "梅山钢铁")]
    undo_last(manager)
    assert download(manager) == before
    assert manager.open("edits").text.count("Undone") == 3


def test_a_refused_split_keeps_the_ticks_and_moves_nothing(project, reviewer):
    state(project, *BOTH)
    own, foreign = (
        fact_between(project, name, "江南造船").evidence.get().pk for name in ("宝钢", "宝山钢铁")
    )
    for name, ticked in (("宝 钢", [own]), ("别家", [own, foreign]), ("别家", [])):
        page = reviewer.press("split", named(project, "宝钢").pk, name=name, evidence=ticked)
        assert page.context["error"]
        assert page.context["ticked"] == ticked
    assert facts(project) == BOTH


def test_a_merge_that_would_retract_a_fact_says_so_first(project, reviewer):
    state(project, *BOTH)
    assert (
        "Retracted:" in reviewer.press("retract", fact_between(project, "宝钢", "江南造船").pk).text
    )
    assert "would leave the graph" in merge(reviewer, "宝钢", "宝山钢铁").text
    assert facts(project) == BOTH[:1]
    merge(reviewer, "宝钢", "宝山钢铁", warned="")
    assert facts(project) == []
    reviewer.press("restore_fact", project.rulings.get().pk)
    assert project.facts.get().sources == 2


def test_duplicates_are_suggested_until_someone_decides(project, reviewer):
    state(
        project,
        ("江南造船", SUPPLIES, "江南造船有限公司", "江南造船供货给江南造船有限公司。"),
        ("宝钢", "Same_as", "宝山钢铁"),
    )
    stated, spelled = duplicates(project).pairs
    assert stated.fact
    assert len(facts(project)) == 2
    assert "Only the form differs" in reviewer.open("duplicates").text
    reviewer.press("duplicates", merge=f"{stated.entity} {stated.other}")
    reviewer.press("duplicates", apart=f"{spelled.entity} {spelled.other}")
    assert (duplicates(project).pairs, len(facts(project))) == ([], 1)
    undo_last(reviewer)
    assert duplicates(project).pairs == [spelled]


def test_names_are_alike_unless_a_telling_character_differs():
    same = [
        *(("oil filter", "Oil-filters"), ("Siemens", "Siemens, Inc."), ("hydraulic", "hydrualic")),
        *(
            ("中国商飞", "中国商用飞机有限责任公司"),
            ("制动踏板", "制动器踏板"),
            ("警报灯", "报警灯"),
        ),
        *(("electronic control unit", "ECU"), ("防抱死系统（ABS）", "ABS")),
    ]
    different = [
        *(
            ("1号泵", "2号泵"),
            ("泵（1号）", "泵（2号）"),
            ("1.5 kW", "15 kW"),
            ("燃油泵", "机油泵"),
        ),
        *(("左前轮毂", "右前轮毂"), ("显示正常", "显示不正常"), ("发动机", "发动机盖")),
    ]
    assert [pair for pair in same + different if alike(pair)] == same


def test_a_table_of_aliases_merges_in_order_and_takes_no_alias_from_another(project):
    state(project, *BOTH)
    pairs = [("宝山钢铁", "宝钢"), ("宝武", "宝山钢铁"), ("鞍钢", "宝钢"), ("宝钢", "宝武")]
    with writing(project):
        held = add_aliases(project, [(Entity(name, FIRM), alias) for name, alias in pairs])
    assert held == [True, True, False, True]
    assert facts(project) == [("宝武", SUPPLIES, "江南造船")]


def test_a_name_too_long_for_an_index_is_an_entity_all_the_same(project):
    long = "".join(map(chr, range(0x4E00, 0x5600)))
    tabulate(project, (long + "甲", SUPPLIES, "乙"), (long + "丙", SUPPLIES, "乙"))
    assert [head[-1] for head, _, _ in facts(project)] == ["丙", "甲"]


def bags(project):
    labelled = distant_set(project)
    found = labelled.candidates
    sizes = found.bag_starts[1:] - found.bag_starts[:-1]
    return {
        found.entities[head].name: (int(size), bool(holds.any()))
        for head, tail, size, holds in zip(
            *found.entities_of_bags(), sizes, labelled.holds, strict=True
        )
        if found.entities[tail].name == "江南造船"
    }


def test_aliases_names_and_retractions_reach_distant_labelling_and_suggestions(project, reviewer):
    tabulate(project, BOTH[0])
    load(project, "宝山钢铁向江南造船供货。", "宝钢向江南造船供货。", "鞍钢参观了江南造船。")
    assert bags(project) == {"宝山钢铁": (1, True)}
    reviewer.press("add_alias", named(project, "宝山钢铁").pk, name="宝钢")
    with writing(project):
        add_names(project, [Entity("鞍钢", FIRM)])
    assert bags(project) == {"宝山钢铁": (2, True), "鞍钢": (1, False)}
    assert len(known_mentions(project, "宝钢与鞍钢")) == 2

    state(project, BOTH[1])
    reviewer.press("retract", project.facts.get().pk)
    assert bags(project)["宝山钢铁"] == (2, False)  # the name that only its row gave is not sought


def test_a_name_known_only_from_a_reserved_passage_is_not_sought_after_a_merge(project, reviewer):
    state(project, BOTH[0])
    load(project, stating(*BOTH[1]), split="test")
    merge(reviewer, "宝钢", "宝山钢铁")
    assert {name for name, _ in distant_set(project).matcher.entities} == {"宝山钢铁", "江南造船"}


def test_a_table_of_aliases_overrules_no_person(project, reviewer):
    state(project, *BOTH, ("鞍钢", "Owns", "本钢"))
    reviewer.send("retract", fact_between(project, "宝钢", "江南造船").pk)
    reviewer.send("duplicates", apart=f"{named(project, '鞍钢').pk} {named(project, '本钢').pk}")
    pairs = [("宝武", "宝钢"), ("宝武", "宝山钢铁"), ("鞍本", "鞍钢"), ("鞍本", "本钢")]
    with writing(project):
        held = add_aliases(project, [(Entity(name, FIRM), alias) for name, alias in pairs])
    assert held == [True, False, True, False]
    assert facts(project) == [BOTH[0], ("鞍本", "Owns", "本钢")]


def test_a_split_outlasts_its_tables_return_and_is_undone_only_after_later_edits(project, reviewer):
    tabulate(project, BOTH[1], ("鞍钢", "Owns", "本钢"))
    row = fact_between(project, "宝钢", "江南造船").evidence.get()
    reviewer.send("split", named(project, "宝钢").pk, name="别家", evidence=row.pk)
    with writing(project):
        again = [(2, Fact(Entity("宝钢", FIRM), SUPPLIES, Entity("江南造船", FIRM)))]
        assert add_rows(project, row.document, again) == 0
    merge(reviewer, "鞍钢", "别家")
    assert reviewer.send("undo_edit", project.edits.earliest("pk").pk).status_code == 409


def test_a_retraction_holds_for_every_name_when_a_merge_is_undone(project, reviewer):
    state(project, *BOTH)
    merge(reviewer, "宝钢", "宝山钢铁")
    reviewer.send("retract", project.facts.get().pk)
    withdraw_ruling(project, None, project.rulings.latest("pk"))
    reviewer.send("retract", project.facts.get().pk)
    undo_last(reviewer)
    assert facts(project) == []


def test_an_imported_relation_that_means_same_as_suggests_a_merge(project):
    load(project, stating("中国商飞", "共指", "COMAC"), extend_ontology=True)
    [pair] = duplicates(project).pairs
    assert pair.fact == project.facts.get().pk
