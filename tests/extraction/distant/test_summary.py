"""What is shown of a labelled set, and what is downloaded."""

import ast
import io
import json
import zipfile

from extraction.distant import opennre
from extraction.distant.labelling import label
from extraction.distant.pairing import Reach
from extraction.distant.summary import summarise
from extraction.types import Example
from tests.extraction.distant.toy import SCHEMA, fact, labelled, rejecting

REACH = Reach(characters=10, mentions=5)
FACTS = [fact("ECU", "has", "漏水"), fact("轴承", "has", "过热")]
CORPUS = [
    Example("前言。𠮷ECU漏水。ecu又漏水。"),
    Example("ECU过热"),
    labelled("ECU不漏水"),
    rejecting("轴承不过热", "轴承", "has", "过热"),
]


def test_the_counts_of_a_small_corpus():
    summary = summarise(label(CORPUS, FACTS, SCHEMA, REACH))
    assert (summary.instances, summary.bags, summary.single_sentence_bags) == (5, 3, 2)
    assert summary.na_share == 1 / 3
    counts = [(c.relation, c.instances, c.bags, c.single_sentence_bags) for c in summary.classes]
    # The rejected instance may yet be `prevents`, so it is in no class.
    assert counts[:3] == [(None, 2, 1, 1), ("has", 2, 2, 1), ("prevents", 0, 0, 0)]
    assert [quote.text for quote in summary.classes[0].examples] == ["ECU过热"]
    assert summary.commonest_names[:2] == [("ECU", "part", 4), ("漏水", "fault", 3)]


def test_an_excluded_name_is_no_longer_matched():
    summary = summarise(label(CORPUS, FACTS, SCHEMA, REACH, excluded=["ｅｃｕ"]))
    assert {row.name for row in summary.commonest_names} == {"轴承", "过热"}
    assert summary.instances == 1


def test_the_download_reads_as_opennre_reads_it():
    more = [fact(f"阀{n}号", "has", "漏水") for n in range(8)]
    corpus = CORPUS + [Example(f'"阀{n}号\\\u2028漏水') for n in range(8)] * 2
    packed = b"".join(opennre.write(label(corpus, FACTS + more, SCHEMA, REACH)))
    archive = zipfile.ZipFile(io.BytesIO(packed))
    train, validation = (
        [ast.literal_eval(line) for line in io.TextIOWrapper(archive.open(name), "utf-8")]
        for name in ("train.txt", "val.txt")
    )
    assert json.loads(archive.read("rel2id.json")) == {
        "NA": 0,
        "has": 1,
        "prevents": 2,
        "touches": 3,
    }
    assert sorted(line["relation"] for line in train + validation) == ["NA"] * 2 + ["has"] * 18
    for line in train + validation:
        assert all(line["text"][slice(*line[end]["pos"])] == line[end]["name"] for end in "ht")
    pairs = [{(line["h"]["id"], line["t"]["id"]) for line in part} for part in (train, validation)]
    assert pairs[1]
    assert not pairs[0] & pairs[1]
