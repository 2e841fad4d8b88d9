"""A trained joint model: extract, save and load."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from extraction import model_folder
from extraction.joint.decoding import Decoder
from extraction.joint.encoder import Encoder
from extraction.joint.inputs import Inputs, by_length
from extraction.joint.network import Network
from extraction.joint.settings import JointSettings
from extraction.joint.tokens import tokenize
from extraction.joint.windows import windows
from extraction.types import Prediction, Progress, Schema, no_progress

DEFAULT_THRESHOLD = 0.25


@dataclass(frozen=True)
class _Description:
    schema: Schema
    settings: JointSettings
    threshold: float


@dataclass
class JointModel:
    network: Network
    schema: Schema
    settings: JointSettings
    threshold: float = DEFAULT_THRESHOLD

    @torch.inference_mode()
    def extract(
        self, texts: Sequence[str], min_score: float | None = None, progress: Progress = no_progress
    ) -> list[list[Prediction]]:
        """Each text's triples in reading order, down to `min_score` or else the threshold."""
        network = self.network.eval()
        decode = Decoder(self.schema, network.device)
        least = self.threshold if min_score is None else min_score
        cuts = [(n, cut) for n, text in enumerate(texts) for cut in windows(text, network.window)]
        rows = [tokenize(network.encoder.tokenizer, texts[n][w.start : w.end]) for n, w in cuts]

        found: list[list[Prediction]] = [[] for _ in texts]
        done = 0
        progress("predicting", 0)
        for batch in by_length(rows):
            inputs = Inputs.of([rows[index] for index in batch], network.device)
            decoded = decode(network(network.encode(inputs), inputs), least)
            for index, predictions in zip(batch, decoded, strict=True):
                number, window = cuts[index]
                moved = (Prediction(t.shifted(window.start), score) for t, score in predictions)
                found[number] += (p for p in moved if window.answers_for(p.triple))
            done += len(batch)
            progress("predicting", done / len(rows))
        return [sorted(predictions) for predictions in found]

    def save(self, folder: Path) -> None:
        description = _Description(self.schema, self.settings, self.threshold)
        model_folder.write(folder, description, self.network)
        self.network.encoder.describe_in(folder)

    @classmethod
    def load(cls, folder: Path | str) -> "JointModel":
        folder = Path(folder)
        saved = model_folder.read_description(folder, _Description)
        network = Network(Encoder.described_in(folder), saved.schema, saved.settings)
        model_folder.read_weights(folder, network)
        network.to(model_folder.best_device())
        return cls(network, saved.schema, saved.settings, saved.threshold)
