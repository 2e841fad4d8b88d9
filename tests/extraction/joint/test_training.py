import random
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from extraction import scoring
from extraction.joint import encoder
from extraction.joint.batches import all_batches, training_batches
from extraction.joint.model import DEFAULT_THRESHOLD, JointModel
from extraction.joint.settings import ABLATIONS, PRESETS, Schedule, settings_for
from extraction.joint.training import train
from extraction.types import EncoderUnavailableError, Example, Labels, Mention, TooLittleDataError
from tests.extraction.joint.corpus import CASES, EXAMPLES, SCHEMA, TEXTS, small, triple, triples


def test_the_presets_import_without_torch():
    code = "import sys, extraction.joint.settings; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_language_picks_the_encoder_unless_one_is_named():
    assert settings_for("fast", "zh") == PRESETS["fast"]
    assert settings_for("accurate", "en").encoder == "google-bert/bert-base-uncased"
    assert settings_for("paper", "en").encoder == "microsoft/mdeberta-v3-base"
    chosen = settings_for("fast", "en", "mine", seed=3)
    assert (chosen.encoder, chosen.seed) == ("mine", 3)


@pytest.mark.parametrize("preset", PRESETS)
def test_one_seed_gives_one_result(preset, wordpiece, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)  # CUDA sums in any order

    def weights(seed):
        settings = small(preset, wordpiece, seed=seed, min_steps=4, dropout=0.3, swap_share=0.5)
        return [p.tolist() for p in train(EXAMPLES, [], SCHEMA, settings).network.parameters()]

    assert weights(1) == weights(1) != weights(2)


@pytest.mark.parametrize("module", ABLATIONS)
def test_each_ablation_is_another_model_that_learns_and_reloads(module, wordpiece, tmp_path):
    def model(**changes):
        return train(
            [CASES["plain"]], [], SCHEMA, small("paper", wordpiece, min_steps=40, **changes)
        )

    model(**ABLATIONS[module]).save(tmp_path)
    [found] = JointModel.load(tmp_path).extract([CASES["plain"].text])
    assert triples(found) == CASES["plain"].labels.triples
    assert [found] != model().extract([CASES["plain"].text])


@pytest.mark.parametrize(("windows", "steps"), [(8, 150), (80, 300), (800, 1000), (8000, 3000)])
def test_small_data_gets_more_epochs_and_large_data_fewer(windows, steps):
    settings = replace(PRESETS["fast"], schedule=Schedule(30, 1e-3, enough_steps=1000))
    examples = [CASES["plain"]] * windows
    assert len(all_batches(examples, settings, random.Random(0))) == steps


def test_too_much_text_to_keep_encoded_is_encoded_at_each_step(wordpiece, monkeypatch):
    monkeypatch.setattr("extraction.joint.training._MOST_TOKENS_KEPT", 0)
    monkeypatch.delattr("extraction.joint.training._encode_once")
    model = train([CASES["plain"]], [], SCHEMA, small("fast", wordpiece, min_steps=40))
    assert triples(model.extract([CASES["plain"].text])[0]) == CASES["plain"].labels.triples


def test_the_threshold_is_the_best_on_validation_when_there_is_enough(wordpiece, trained):
    assert trained("fast", "wordpiece").threshold == DEFAULT_THRESHOLD
    validation = EXAMPLES * 12
    model = train(EXAMPLES, validation, SCHEMA, small("fast", wordpiece, min_steps=40))

    def f1(least):
        return scoring.score(validation, model.extract([e.text for e in validation], least)).f1

    assert model.threshold != DEFAULT_THRESHOLD
    assert (
        f1(None) >= max(f1(least) for least in (0.05, DEFAULT_THRESHOLD, 0.9)) - 0.05
    )  # one standard error


def test_hints_that_training_never_saw_change_no_score(wordpiece):
    text = CASES["plain"].text
    model = train([CASES["plain"]], [], SCHEMA, small("fast", wordpiece, min_steps=5))
    assert model.lexicon.counts
    unhinted = replace(model, lexicon=replace(model.lexicon, counts={}))
    assert model.extract([text], 0) == unhinted.extract([text], 0) != [[]]


def test_a_rejection_lowers_that_pair_and_no_other(wordpiece):
    text = "水泵漏水。滤网变形。"
    rejected = triple(text, "水泵", "has_fault", "漏水")
    accepted = triple(text, "滤网", "has_fault", "变形")

    def extracted(*rejections):
        reviewed = Example(text, Labels.of([accepted]), frozenset(rejections))
        model = train([*EXAMPLES, reviewed], [], SCHEMA, small("fast", wordpiece, lexicon=False))
        return triples(model.extract([text])[0]) & {rejected, accepted}

    assert extracted() == {rejected, accepted}
    assert extracted(rejected) == {accepted}


@pytest.mark.parametrize(("complete", "partial"), [(1, 50), (3, 3), (50, 1), (20, 0)])
def test_an_epoch_has_every_window_and_a_complete_one_in_each_batch(complete, partial):
    examples = [Example("字" * (n + 1), complete=n < complete) for n in range(complete + partial)]
    batches = list(training_batches(examples, 4, random.Random(0)))
    assert {index for batch in batches for index in batch} == set(range(len(examples)))
    assert all(any(examples[index].complete for index in batch) for batch in batches)


def test_lone_mentions_and_labels_outside_the_ontology_do_not_stop_training(wordpiece):
    [known] = CASES["plain"].labels.triples
    retired = [known._replace(relation="gone"), known._replace(head=Mention(0, 1, "Gone"))]
    labels = Labels.of([known, *retired], [Mention(1, 2, "Part")])
    odd = Example(CASES["plain"].text, labels, frozenset(retired[:1]), complete=True)
    model = train([odd, Example(""), Example("水")], [], SCHEMA, small("fast", wordpiece))
    assert max(model.extract([odd.text])[0], key=lambda found: found.score).triple == known


@pytest.mark.parametrize(
    ("examples", "reason"),
    [
        ([], "no labelled triples"),
        ([CASES["no triple"]], "no labelled triples"),
        ([CASES["plain"]._replace(complete=False)], "marked complete"),
    ],
)
def test_too_little_data_is_said_before_the_encoder_is_fetched(examples, reason, tmp_path):
    with pytest.raises(TooLittleDataError, match=reason):
        train(examples, [], SCHEMA, small("fast", tmp_path))


@pytest.mark.parametrize("lost", ["config.json", "model.safetensors", "tokenizer.json"])
def test_an_encoder_that_lacks_a_file_is_unavailable(lost, wordpiece, tmp_path):
    broken = shutil.copytree(wordpiece, tmp_path / "encoder", ignore=shutil.ignore_patterns(lost))
    with pytest.raises(EncoderUnavailableError):
        train(EXAMPLES, [], SCHEMA, small("fast", broken))


def test_without_a_network_the_hub_is_tried_once(monkeypatch):
    tries = []

    def unreachable(url, timeout):
        tries.append(url)
        raise ConnectionError

    monkeypatch.setattr(encoder, "get_hf_file_metadata", unreachable)
    with pytest.raises(EncoderUnavailableError, match="nobody/nothing"):
        train(EXAMPLES, [], SCHEMA, settings_for("fast", "zh", "nobody/nothing"))
    assert len(tries) == 1


def test_progress_runs_through_the_stages_and_can_cancel(wordpiece):
    calls = []
    settings = small("fast", wordpiece, min_steps=5)
    model = train(EXAMPLES, EXAMPLES, SCHEMA, settings, lambda *call: calls.append(call))
    model.extract(TEXTS, progress=lambda *call: calls.append(call))
    assert list(dict(calls).items()) == [
        (stage, 1) for stage in ("encoder", "training", "scoring", "predicting")
    ]
    assert sum(stage == "training" for stage, _ in calls) > 5

    def cancel(stage, done):
        if stage == "training":
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train(EXAMPLES, [], SCHEMA, settings, cancel)


def test_several_heads_differ_and_their_vote_is_none_of_them_alone(trained):
    model = trained("accurate", "wordpiece")
    heads, voted = model.network.heads, model.extract(TEXTS, 0.01)
    alone = []
    for head in heads:
        model.network.heads = [head]
        alone.append(model.extract(TEXTS, 0.01))
    model.network.heads = heads
    assert voted != alone[0] != alone[1] != voted


def test_continuing_keeps_what_was_learned_and_adds_the_new(wordpiece):
    settings = small("fast", wordpiece)
    first = train([CASES["plain"], CASES["no triple"]], [], SCHEMA, settings)
    assert not triples(first.extract([CASES["nested"].text])[0]) >= CASES["nested"].labels.triples
    second = train(EXAMPLES, [], SCHEMA, settings, start=first)
    assert second.network is first.network
    assert [triples(row) for row in second.extract(TEXTS)] == [e.labels.triples for e in EXAMPLES]
