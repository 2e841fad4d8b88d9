"""The word vectors that training starts from: GloVe of the project's text, or a file's."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from extraction.bag.glove import train_glove
from extraction.bag.network import WORD_SPREAD, Ensemble
from extraction.bag.settings import BagSettings
from extraction.bag.tokens import Tokens
from extraction.distant.watch import Watch
from extraction.text.names import fold
from extraction.types import ExtractionError


def start_word_vectors(
    ensemble: Ensemble, tokens: Tokens, settings: BagSettings, watch: Watch
) -> None:
    watch(0.0)
    device = ensemble.members[0].allowed.device
    if settings.vector_file:
        found = read_vectors(Path(settings.vector_file), tokens.vocabulary, settings.word_size)
        _install(ensemble, list(found), torch.tensor(list(found.values()), device=device))
    elif settings.glove_epochs:
        vectors = train_glove(tokens, settings.word_size, settings.glove_epochs, device, watch)
        _install(ensemble, list(range(len(vectors))), vectors)
    watch(1.0)


def read_vectors(path: Path, vocabulary: Sequence[str], size: int) -> dict[int, list[float]]:
    """Vectors by token id, from GloVe's text format or word2vec's, which adds a heading line."""
    ids = {token: index for index, token in enumerate(vocabulary, 1)}
    found: dict[int, list[float]] = {}
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as lines:
            for number, line in enumerate(lines, 1):
                word, *values = line.rstrip().split(" ")
                is_heading = number == 1 and len(values) == 1
                if is_heading or fold(word) not in ids:
                    continue
                if len(values) != size:
                    raise ValueError(f"line {number} has {len(values)} numbers, not {size}")
                # Files list common spellings first.
                found.setdefault(ids[fold(word)], [float(value) for value in values])
    except (OSError, ValueError) as error:
        raise ExtractionError(f"The word vectors in {path} could not be read: {error}") from error
    if not found:
        raise ExtractionError(f"The word vectors in {path} have no word of this corpus.")
    return found


@torch.no_grad()
def _install(ensemble: Ensemble, ids: list[int], vectors: Tensor) -> None:
    """Scaled like the random vectors, which words that a file lacks keep."""
    scaled = vectors * WORD_SPREAD / vectors.square().mean().sqrt().clamp(min=1e-6)
    for network in ensemble.members:
        network.words.weight[ids] = scaled
