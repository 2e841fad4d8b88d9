import numpy as np

from extraction.distant.labelling import label
from extraction.distant.pairing import Reach
from extraction.types import Example
from tests.extraction.distant.toy import SCHEMA, fact, labelled, rejecting

REACH = Reach(characters=10, mentions=5)
FACTS = [fact("水泵", "has", "漏水"), fact("轴承", "has", "过热")]


def labels(corpus, facts=FACTS):
    """Each instance in the order of the text: its names, and everything that is said of it."""
    result = label(corpus, facts, SCHEMA, REACH)
    candidates, rows = result.candidates, []
    for instance, bag in enumerate(candidates.instances.bag):
        passage = candidates.passages_of(np.array([instance]))[0]
        [pair] = candidates.pairs(np.array([instance]))
        graph = result.holds[bag] & result.distant[instance]
        kinds = {"+": result.accepted[instance], "-": result.denied[instance], "graph ": graph}
        said = [
            mark + relation
            for mark, flags in kinds.items()
            for relation, flag in zip(SCHEMA.relations, flags, strict=True)
            if flag
        ]
        if result.distant[instance] and not graph.any():
            said.append("guess")
        names = [mention.name_in(corpus[passage].text) for mention in pair]
        rows.append(((passage, pair), " ".join([*names, *said])))
    return [line for _, line in sorted(rows)]


def test_the_graph_labels_its_pairs_and_the_rest_are_guesses():
    corpus = [Example("水泵漏水后过热。轴承正常。过热时漏水。")]
    assert labels(corpus) == ["水泵 漏水 graph has", "水泵 过热 guess"]


def test_spellings_of_one_pair_share_a_bag():
    corpus = [Example("ECU过热。ｅｃｕ过热。"), Example("Ecu也过热。")]
    result = label(corpus, [fact("ecu", "has", "过热")], SCHEMA, REACH)
    assert result.candidates.instances.bag.tolist() == [0, 0, 0]


def test_only_the_nearest_occurrence_of_a_repeated_name_is_paired():
    candidates = label([Example("水泵旁的水泵漏水又漏水")], FACTS, SCHEMA, REACH).candidates
    assert len(candidates.instances.bag) == 1
    assert [mention.start for mention in next(candidates.pairs(np.array([0])))] == [4, 6]


def test_a_complete_passage_overrules_the_graph():
    corpus = [labelled("水泵不漏水但过热", ("水泵", "has", "过热"))]
    assert labels(corpus) == ["水泵 漏水 -has -prevents", "水泵 过热 +has -prevents"]


def test_an_incomplete_passage_denies_nothing():
    corpus = [labelled("水泵漏水且过热", ("水泵", "has", "漏水"), complete=False)]
    assert labels(corpus) == ["水泵 漏水 +has", "水泵 过热 guess"]


def test_a_rejection_denies_one_relation_and_keeps_the_graph_off_that_pair_in_that_passage():
    corpus = [rejecting("水泵不漏水。水泵漏水吗。", "水泵", "has", "漏水"), Example("水泵漏水。")]
    assert labels(corpus) == ["水泵 漏水 -has", "水泵 漏水", "水泵 漏水 graph has"]


def test_a_rejection_counts_even_when_its_names_are_unknown():
    assert labels([rejecting("阀门无锈蚀", "阀门", "has", "锈蚀")]) == ["阀门 锈蚀 -has"]


def test_a_symmetric_relation_is_labelled_and_rejected_both_ways():
    corpus = [Example("轴承贴着水泵"), rejecting("水泵远离轴承", "水泵", "touches", "轴承")]
    assert labels(corpus, [fact("水泵", "touches", "轴承")]) == [
        "轴承 水泵 graph touches",
        "水泵 轴承 graph touches",
        "水泵 轴承 -touches",
        "轴承 水泵 -touches",
    ]


def test_a_persons_triple_is_kept_beyond_the_reach():
    text = "水泵" + "很" * 20 + "漏水"
    corpus = [labelled(text, ("水泵", "has", "漏水")), Example(text)]
    assert labels(corpus) == ["水泵 漏水 +has -prevents"]


def test_a_known_name_inside_a_labelled_one_is_a_negative():
    corpus = [labelled("水泵轴承过热", ("水泵轴承", "has", "过热"))]
    assert {"水泵轴承 过热 +has -prevents", "轴承 过热 -has -prevents"} <= set(labels(corpus))


def test_facts_that_the_ontology_forbids_label_nothing():
    facts = [FACTS[0]._replace(relation="touches"), FACTS[0]._replace(relation="retired")]
    assert labels([Example("水泵漏水")], facts) == ["水泵 漏水 guess"]


def test_a_triple_across_sentences_is_still_a_fact():
    corpus = [labelled("看阀门。锈蚀了。", ("阀门", "has", "锈蚀")), Example("阀门锈蚀")]
    assert labels(corpus, []) == ["阀门 锈蚀 graph has"]


def test_a_sentence_of_a_hundred_entities_gives_a_few_pairs_for_each():
    names = [chr(0x4E00 + index) for index in range(100)]
    facts = [fact(name, "touches", names[0]) for name in names]
    candidates = label([Example("".join(names))], facts, SCHEMA, REACH).candidates
    assert len(candidates.instances.bag) == 2 * (95 * 5 + 4 + 3 + 2 + 1)


def test_a_quarter_of_each_kind_of_bag_is_held_out():
    facts = [fact(f"p{index}", "has", "leak") for index in range(8)] + FACTS
    corpus = [Example(f"p{index} leak 漏水 过热") for index in range(8)]
    result = label(corpus, facts, SCHEMA, REACH)
    held_out, has_fact = result.held_out_bags(seed=0), result.holds.any(axis=1)
    assert (held_out[has_fact].sum(), held_out[~has_fact].sum()) == (2, 4)


def test_a_pair_is_held_out_in_both_directions_or_in_neither():
    pairs = [(f"阀{n}号", f"泵{n}号") for n in range(40)]
    facts = [fact(head, "touches", tail) for head, tail in pairs]
    result = label([Example(head + tail) for head, tail in pairs], facts, SCHEMA, REACH)
    held_out = result.candidates.entities_of_bags().T[result.held_out_bags(0)].tolist()
    assert len(held_out) == 20
    assert all(pair[::-1] in held_out for pair in held_out)
