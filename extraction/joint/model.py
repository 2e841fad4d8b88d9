"""A trained joint model: extract, save and load."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch

from extraction import model_folder
from extraction.joint.decoding import Decoder, Explained
from extraction.joint.encoder import Encode, Encoder
from extraction.joint.inputs import Inputs, by_length
from extraction.joint.lexicon import Lexicon
from extraction.joint.network import Network
from extraction.joint.settings import JointSettings
from extraction.joint.tokens import tokenize
from extraction.joint.windows import windows
from extraction.types import Prediction, Progress, Schema, no_progress

DEFAULT_THRESHOLD = 0.25


@dataclass(frozen=True)
class _Description:
    lexicon: Lexicon
    schema: Schema
    settings: JointSettings
    threshold: float


@dataclass
class JointModel:
    network: Network
    lexicon: Lexicon
    schema: Schema
    settings: JointSettings
    threshold: float = DEFAULT_THRESHOLD

    def extract(
        self, texts: Sequence[str], min_score: float | None = None, progress: Progress = no_progress
    ) -> list[list[Prediction]]:
        """Each text's triples in reading order, down to `min_score` or else the threshold."""
        explained = self.explain(texts, min_score, progress)
        return [[Prediction(found.triple, found.score) for found in row] for row in explained]

    @torch.inference_mode()
    def explain(
        self, texts: Sequence[str], min_score: float | None = None, progress: Progress = no_progress
    ) -> list[list[Explained]]:
        """As `extract`, with what each of the model's three parts believes of the triple."""
        network = self.network.eval()
        decode = Decoder(self.schema, network.device)
        least = self.threshold if min_score is None else min_score
        cuts = [(n, cut) for n, text in enumerate(texts) for cut in windows(text, network.window)]
        rows = [tokenize(network.encoder.tokenizer, texts[n][w.start : w.end]) for n, w in cuts]

        found: list[list[Explained]] = [[] for _ in texts]
        done = 0
        progress("predicting", 0)
        for batch in by_length(rows):
            hints = [torch.from_numpy(self.lexicon.hints(rows[index])) for index in batch]
            inputs = Inputs.of([rows[index] for index in batch], network.device, hints)
            decoded = decode(network(self._encode(inputs), inputs), least)
            for index, triples in zip(batch, decoded, strict=True):
                number, window = cuts[index]
                moved = (t._replace(triple=t.triple.shifted(window.start)) for t in triples)
                found[number] += (t for t in moved if window.answers_for(t.triple))
            done += len(batch)
            progress("predicting", done / len(rows))
        return [sorted(triples) for triples in found]

    @cached_property
    def _encode(self) -> Encode:
        return self.network.encoder.frozen()

    def save(self, folder: Path) -> None:
        description = _Description(self.lexicon, self.schema, self.settings, self.threshold)
        model_folder.write(folder, description, self.network)
        self.network.encoder.describe_in(folder)

    @classmethod
    def load(cls, folder: Path | str) -> "JointModel":
        folder = Path(folder)
        saved = model_folder.read_description(folder, _Description)
        encoder = Encoder.described_in(folder, saved.settings.encoder_size)
        network = Network(encoder, saved.schema, saved.settings)
        model_folder.read_weights(folder, network)
        network.to(model_folder.best_device())
        return cls(network, saved.lexicon, saved.schema, saved.settings, saved.threshold)
