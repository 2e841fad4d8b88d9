import json
import subprocess
import sys
from dataclasses import asdict, replace
from functools import cache
from itertools import product
from pathlib import Path

import pytest
import torch

from extraction import scoring
from extraction.bag import inference
from extraction.bag.model import BagModel
from extraction.bag.settings import PRESETS, VARIANTS, settings_for
from extraction.bag.training import train
from extraction.distant.curation import Roots
from extraction.types import Additions, Entity, Example, Schema, TooLittleDataError
from tests.extraction.distant.toy import SCHEMA, fact, labelled, rejecting, triple

PARTS = ["水泵", "阀门", "轴承", "ECU", "风扇"]
FAULTS = ["漏水", "过热", "异响"]
CORPUS = [
    *(labelled(f"{p}出现{f}。", (p, "has", f)) for p, f in product(PARTS, FAULTS)),
    *(labelled(f"{p}没有{f}。") for p, f in product(PARTS, FAULTS)),
    *(labelled(f"{a}紧贴{b}。", (a, "touches", b)) for a, b in product(PARTS[:2], PARTS[2:])),
]
TEXTS = [example.text for example in CORPUS]


def quick(preset="fast", language="zh", **changes):
    small = {"fewest_steps": 60, "filters": 32, "learning_rate": 0.01, "closing_epochs": 3}
    return replace(settings_for(preset, language), **small | changes)


@cache
def trained(preset="fast"):
    return train(CORPUS, [], [], SCHEMA, quick(preset))


def triples(predictions):
    return [{prediction.triple for prediction in found} for found in predictions]


def assert_same(left, right):
    assert triples(left) == triples(right)
    scores = [[p.score for found in side for p in found] for side in (left, right)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-5)


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_overfits_saves_and_reloads(preset, tmp_path):
    model = trained(preset)
    model.save(tmp_path)
    loaded = BagModel.load(str(tmp_path))
    assert triples(loaded.extract([text])[0] for text in TEXTS) == [
        example.labels.triples for example in CORPUS
    ]
    assert loaded.extract(TEXTS, 0) == model.extract(TEXTS, 0)
    assert (loaded.schema, loaded.settings, loaded.report) == (SCHEMA, quick(preset), model.report)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_papers_comparisons_and_ablations_are_other_models_that_learn_too(variant):
    model = train(CORPUS, [], [], SCHEMA, quick("paper", **VARIANTS[variant]))
    assert model.extract(TEXTS) != trained("paper").extract(TEXTS)
    assert triples(model.extract(["水泵出现漏水。", "阀门没有过热。"], 0.5)) == [
        CORPUS[0].labels.triples,
        set(),
    ]


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_a_batch_scores_as_its_texts_do_alone(preset):
    texts = ["水泵出现漏水。", "", "今天早上阀门并没有过热的迹象", "无关。", "轴承紧贴风扇"]
    model = trained(preset)
    assert_same(model.extract(texts, 0), [model.extract([text], 0)[0] for text in texts])


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_a_bag_larger_than_a_batch_scores_the_same(preset, monkeypatch):
    whole = trained(preset).extract(TEXTS * 2, 0)
    monkeypatch.setattr(inference, "_AT_ONCE", 3)
    assert_same(trained(preset).extract(TEXTS * 2, 0), whole)


def test_one_seed_gives_one_result_and_leaves_the_callers_randomness_alone():
    state = torch.get_rng_state()
    again, other = (train(CORPUS, [], [], SCHEMA, quick(seed=seed)) for seed in (0, 1))
    assert torch.equal(state, torch.get_rng_state())
    assert trained().extract(TEXTS, 0) == again.extract(TEXTS, 0) != other.extract(TEXTS, 0)


def test_only_supporting_occurrences_come_back_with_exact_offsets_and_the_bags_score():
    first, second = "𠮷🚗。ECU没有过热。ｅｃｕ出现过热。", "Ecu出现过热。"
    found = trained().extract([first, second])
    assert triples(found) == [
        {triple(first, "ｅｃｕ", "has", "过热", after=11)},
        {triple(second, "Ecu", "has", "过热")},
    ]
    assert found[0][0].score == found[1][0].score


def test_every_prediction_obeys_the_schema_and_has_a_place_of_its_own():
    (found,) = trained().extract(["风扇紧贴水泵，漏水使阀门过热"], min_score=0)
    assert {p.triple.relation for p in found} == set(SCHEMA.relations)
    assert len({p.triple.place for p in found}) == len(found)
    for each, score in found:
        assert SCHEMA.allows(each.head.type, each.relation, each.tail.type)
        assert SCHEMA.canonical(each) == each
        assert 0 < score <= 1


def test_english_facts_and_raw_text_are_enough_to_find_a_new_fact():
    parts, faults = ["oil pump", "valve", "fan", "belt"], ["leak", "crack", "noise", "dent"]
    facts = [fact(part, "has", fault) for part, fault in zip(parts, faults, strict=True)]
    corpus = [
        Example(f"The {p} developed a {f}." if fact(p, "has", f) in facts else f"No {f} in {p}.")
        for p, f in product(parts, faults)
    ]
    model = train(corpus, facts, [], SCHEMA, quick(language="en"))
    texts = ["The Oil  Pump developed a crack.", "No leak in fan.", "The fanfare developed a dent."]
    new_fact = triple(texts[0], "Oil  Pump", "has", "crack")
    assert triples(model.extract(texts)) == [{new_fact}, set(), set()]


def test_rejections_teach_against_the_graph():
    pairs = list(product(PARTS, FAULTS))
    facts = [fact(part, "has", fault) for part, fault in pairs]
    stated = [Example(f"{p}出现{f}。") for p, f in pairs]
    rejected = [rejecting(f"{p}疑似{f}。", p, "has", f) for p, f in pairs]

    def relations_found(corpus):
        (found,) = train(corpus, facts, [], SCHEMA, quick()).extract(["水泵疑似漏水。"])
        return {prediction.triple.relation for prediction in found}

    assert "has" in relations_found(stated + [Example(example.text) for example in rejected])
    assert "has" not in relations_found(stated + rejected)


def test_validation_sets_the_threshold_and_nothing_else():
    validation = [*CORPUS, labelled("龘龘水泵出现锈蚀。", ("水泵", "has", "锈蚀"))] * 5
    model = train(CORPUS, [], validation, SCHEMA, quick())
    predictions = model.extract([example.text for example in validation], 0)
    assert model.threshold == scoring.best_threshold(validation, predictions, default=-1)
    assert trained().threshold == quick().default_threshold
    assert model.vocabulary == trained().vocabulary
    assert model.matcher.entities == trained().matcher.entities
    torch.testing.assert_close(
        model.ensemble.state_dict(), trained().ensemble.state_dict(), rtol=0, atol=0
    )


def test_the_report_counts_what_distant_labelling_made():
    report = json.loads(json.dumps(asdict(trained().report)))
    assert report.pop("held_out")["auc"] > 0.5
    assert report == {"instances": 42, "bags": 27}


def test_one_sentence_trains_though_it_leaves_no_auc():
    model = train(CORPUS[:1], [], [], SCHEMA, quick())
    assert model.report.held_out is None
    assert triples(model.extract(TEXTS[:1])) == [CORPUS[0].labels.triples]


@pytest.mark.parametrize(
    "corpus", [[], [Example("水泵正常。")], [rejecting("水泵不漏水", "水泵", "has", "漏水")]]
)
def test_nothing_to_learn_from_is_an_error(corpus):
    with pytest.raises(TooLittleDataError):
        train(corpus, [fact("水泵", "has", "漏水")], [], SCHEMA, quick())


def test_an_empty_ontology_leaves_nothing_to_learn():
    with pytest.raises(TooLittleDataError):
        train(CORPUS, [], [], Schema((), {}), quick())


def test_progress_runs_through_the_stages_in_silence(capfd):
    calls = []

    def record(stage, done):
        calls.append((stage, done))

    train(CORPUS, [], CORPUS, SCHEMA, quick(fewest_steps=1), record).extract(TEXTS, None, record)
    stages = ["distant", "vectors", "training", "scoring", "predicting"]
    assert calls == sorted(calls, key=lambda call: (stages.index(call[0]), call[1]))
    assert [stage for stage, done in dict(calls).items() if done == 1] == stages
    assert capfd.readouterr() == ("", "")


def test_progress_can_cancel_the_training():
    def cancel(stage, done):
        if stage == "training":
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train(CORPUS, [], [], SCHEMA, quick(), cancel)


def test_the_settings_import_without_torch():
    program = "import sys, extraction.bag.settings; sys.exit('torch' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[3])
    assert done.returncode == 0


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_a_model_trains_on_cuda_and_scores_the_same_on_the_cpu(preset, tmp_path):
    model = trained(preset)
    assert all(weight.is_cuda for weight in model.ensemble.parameters())
    model.save(tmp_path)
    on_cpu = BagModel.load(tmp_path)
    on_cpu.ensemble.cpu()
    assert_same(on_cpu.extract(TEXTS), model.extract(TEXTS))


def test_a_saved_model_joins_aliases_in_one_bag(tmp_path):
    pump, bearing = Entity("水泵", "part"), Entity("轴承", "part")
    replace(trained(), aliases=Roots({bearing: pump})).save(tmp_path)
    texts = ["水泵出现漏水。", "轴承正常，未见漏水。"]
    for model, bags in ((trained(), 2), (BagModel.load(tmp_path), 1)):
        found = [p for row in model.explain(texts, 0.0) for p in row if p.triple.relation == "has"]
        alone = [
            p.score
            for text in texts
            for p in model.explain([text], 0.0)[0]
            if p.triple.relation == "has"
        ]
        assert len(alone) == 2
        assert (sorted(p.score for p in found) == pytest.approx(sorted(alone), abs=1e-6)) == (
            bags == 2
        )


def test_a_later_relation_is_learned_from_its_examples_and_not_proposed_without_any():
    later = Additions(kinds=frozenset({("part", "prevents", "fault")}))
    earlier = [*CORPUS, *(labelled(f"{p}防止{f}。") for p, f in product(PARTS, FAULTS))]
    earlier = [example._replace(additions=later) for example in earlier]
    untaught = train(earlier, [], [], SCHEMA, quick(fewest_steps=10))
    assert {t.relation for t in triples(untaught.extract([TEXTS[0]], 0))[0]} == {"has"}

    since = [labelled(f"{p}可防止{f}。", (p, "prevents", f)) for p, f in product(PARTS[:2], FAULTS)]
    since += CORPUS[15:20]
    model = train(earlier + since, [], [], SCHEMA, quick())
    found = triples(model.extract(["轴承可防止过热。", "水泵没有过热。"]))
    assert [{t.relation for t in row} for row in found] == [{"prevents"}, set()]
