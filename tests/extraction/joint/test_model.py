import shutil

import pytest
import torch

from extraction import model_folder
from extraction.joint.decoding import Explained, demote_variants
from extraction.joint.encoder import has_bf16
from extraction.joint.model import JointModel
from extraction.joint.training import train
from extraction.types import Triple
from tests.extraction.joint.corpus import CASES, EXAMPLES, SCHEMA, TEXTS, small, triple, triples

UNSEEN = ["滤网漏水，油箱过热。", "电机贴着水泵", "阀体异响且变形，油箱盖断裂。", "轴"]


def assert_alike(left, right, tolerance=1e-4):
    for ours, theirs in zip(left, right, strict=True):
        ours, theirs = dict(ours), dict(theirs)
        for key in ours | theirs:
            assert ours.get(key, 0) == pytest.approx(theirs.get(key, 0), abs=tolerance)


@pytest.mark.parametrize("case", CASES)
def test_what_was_learned_comes_back_with_its_offsets_and_types(model, case):
    [found] = model.extract([CASES[case].text])
    assert triples(found) == CASES[case].labels.triples


def test_a_saved_model_gives_the_same_scores(model, tmp_path):
    model.save(tmp_path)
    loaded = JointModel.load(str(tmp_path))
    assert (loaded.schema, loaded.settings) == (model.schema, model.settings)
    assert loaded.extract(TEXTS + UNSEEN, 0.001) == model.extract(TEXTS + UNSEEN, 0.001)


def test_a_saved_model_is_flat_and_outlives_its_encoder(wordpiece, tmp_path, capfd):
    encoder = shutil.copytree(wordpiece, tmp_path / "encoder")
    model = train(EXAMPLES, [], SCHEMA, small("fast", encoder, min_steps=1))
    model.threshold = 0.25
    model.save(tmp_path / "model")
    shutil.rmtree(encoder)

    assert JointModel.load(tmp_path / "model").threshold == 0.25
    assert {path.suffix for path in (tmp_path / "model").iterdir()} == {".json", ".safetensors"}
    assert capfd.readouterr() == ("", "")


def test_weights_that_share_one_buffer_as_under_cudnn_are_saved(tmp_path):
    ours, theirs = torch.nn.LSTM(2, 3), torch.nn.LSTM(2, 3)
    buffer = torch.nn.utils.parameters_to_vector(ours.parameters())
    torch.nn.utils.vector_to_parameters(buffer, ours.parameters())
    model_folder.write(tmp_path, {}, ours)
    model_folder.read_weights(tmp_path, theirs)
    assert torch.equal(torch.nn.utils.parameters_to_vector(theirs.parameters()), buffer)


def test_a_batch_equals_its_texts_one_by_one(model):
    texts = TEXTS + UNSEEN
    singly = [model.extract([text], 0)[0] for text in texts]
    rounded = has_bf16(model.network.device)
    assert_alike(model.extract(texts, 0), singly, 0.05 if rounded else 2e-3)


def test_every_prediction_obeys_the_schema(model):
    for text, found in zip(TEXTS + UNSEEN, model.extract(TEXTS + UNSEEN, 0), strict=True):
        assert len({triple.place for triple, _ in found}) == len(found)
        for (head, relation, tail), score in found:
            assert SCHEMA.allows(head.type, relation, tail.type)
            assert SCHEMA.canonical(Triple(head, relation, tail)).head == head
            assert head[:2] != tail[:2]
            assert all(0 <= end.start < end.end <= len(text) for end in (head, tail))
            assert 0 < score <= 1


def test_a_lower_score_only_adds_triples(model):
    sure, unsure = (model.extract(TEXTS + UNSEEN, least) for least in (None, 0))
    assert sure == [[p for p in found if p.score >= model.threshold] for found in unsure]
    assert sum(map(len, unsure)) > sum(map(len, sure))


def test_each_part_of_the_papers_model_states_its_belief(trained):
    [[best]] = trained("paper", "sentencepiece").explain([CASES["plain"].text])
    assert 0.5 < best.score < best.relation * best.pair < 1
    assert 0.5 < best.entity < 1


def test_a_triple_that_only_moves_an_edge_of_a_better_one_is_halved():
    text = "油箱盖变形，水泵漏水"
    claims = [("油箱盖", "has_fault", "变形"), ("箱盖", "has_fault", "变形")]
    claims += [("油箱盖", "has_fault", "漏水"), ("油箱盖", "has_part", "变形")]
    found = [Explained(triple(text, *c), 0.8 - n / 10, 1, 1, 1) for n, c in enumerate(claims)]
    assert [t.score for t in demote_variants(found)] == pytest.approx([0.8, 0.35, 0.6, 0.5])


def test_texts_with_nothing_to_read_have_no_triples(model):
    assert model.extract(["", " \n", " " * 2000, "\0", "\ud800"]) == [[]] * 5
    assert model.extract([]) == []


@pytest.mark.parametrize("vocabulary", ["wordpiece", "sentencepiece"])
def test_a_text_of_5000_characters_is_read_to_its_end(vocabulary, request):
    plain, astral, filler = (CASES[case] for case in ("plain", "astral", "no triple"))
    text, expected = "", set()
    while len(text) < 5000:
        for piece in (filler, plain, astral)[len(expected) % 3 == 0 :]:
            expected |= {triple.shifted(len(text)) for triple in piece.labels.triples}
            text += piece.text
    start = plain._replace(
        text=text[:400], labels=plain.labels.of(t for t in expected if t.extent[1] <= 400)
    )
    model = train([start], [], SCHEMA, small("fast", request.getfixturevalue(vocabulary)))

    [found] = model.extract([text])

    assert [prediction.triple for prediction in found] == sorted(expected)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_a_model_trained_on_cuda_agrees_on_the_cpu(model, tmp_path):
    assert model.network.device.type == "cuda"
    model.save(tmp_path)
    on_cpu = JointModel.load(tmp_path)
    on_cpu.network.cpu()
    assert_alike(on_cpu.extract(TEXTS), model.extract(TEXTS), 0.05)
