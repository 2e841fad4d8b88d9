"""The benchmark's GPLinker."""

import pytest
import torch

from benchmarks.joint import gplinker_training
from tests.extraction.joint.corpus import CASES, SCHEMA, triples

LEARNED = [CASES[case] for case in ("plain", "mixed scripts", "nested", "two relations")]


def test_it_learns_stops_and_resumes_to_the_same_weights(wordpiece, tmp_path, monkeypatch):
    monkeypatch.setattr(gplinker_training, "POINTER_RATE", 2e-2)
    train_on = gplinker_training._train_on

    def trained(folder):
        arguments = LEARNED * 60, LEARNED, SCHEMA, str(wordpiece), tmp_path / folder
        return gplinker_training.trained(*arguments, torch.device("cpu"))

    def stop_after_one(batches, model, optimizer, checks):
        if checks:
            raise InterruptedError
        train_on(batches, model, optimizer, checks)

    model, checks = trained("whole")
    with monkeypatch.context() as patch, pytest.raises(InterruptedError):  # noqa: PT012
        patch.setattr(gplinker_training, "_train_on", stop_after_one)
        trained("stopped")
    resumed, resumed_checks = trained("stopped")

    texts = [example.text for example in LEARNED]
    assert list(map(triples, model.extract(texts))) == [e.labels.triples for e in LEARNED]
    assert resumed.extract(texts) == model.extract(texts)
    assert [check.f1 for check in resumed_checks] == [check.f1 for check in checks]
    assert len(checks) == [check.f1 for check in checks].index(1) + 1 + gplinker_training.PATIENCE
