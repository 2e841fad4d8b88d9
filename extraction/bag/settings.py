"""The presets. The web process reads them, so nothing here imports torch."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from extraction.distant.pairing import Reach
from extraction.types import Language

# English needs about this many letters to say what one Chinese character does.
_LETTERS_PER_CHARACTER = 3


@dataclass(frozen=True)
class BagSettings:
    """The defaults are the preset `fast`."""

    language: Language = "zh"
    seed: int = 0

    # What the model reads
    reach_characters: int = 24  # the widest gap between two paired mentions
    reach_mentions: int = 12  # how many following mentions each is paired with
    nested_negatives: bool = True  # from names inside longer ones, in complete passages
    unit: Literal["characters", "words"] = "characters"
    context: int = 3  # tokens kept on either side of the pair
    word_edges: bool = True  # tell each character whether it begins or ends a word
    glove_epochs: int = 0  # 0 starts from random vectors
    vector_file: str | None = None  # GloVe or word2vec text, instead of training vectors

    # The network
    word_size: int = 50
    position_size: int = 8
    farthest_position: int = 30
    pair: Literal["types", "names", "none"] = "none"  # what each token is told of the two ends
    gate: bool = False  # without it, that is simply joined to the token's vector
    filters: int = 96
    window: int = 3
    pieces: Literal[1, 3, 5] = 5  # 1 is a plain CNN; 5 pools the two mentions on their own
    bag: Literal["mean", "best"] = "best"
    group_size: int = 1  # bags of one label that attend to each other; needs bag="mean"
    dropout: float = 0.3
    token_dropout: float = 0.1
    members: int = 1  # networks whose scores are averaged

    # Training
    epochs: int = 8
    closing_epochs: int = 4  # the last of the epochs, which also learn from the held-out bags
    fewest_steps: int = 100  # however small the corpus
    most_positives: int = 20_000  # drawn for an epoch, which bounds the time on a large corpus
    sentences_per_bag: int = 4
    denials_per_positive: float = 8.0
    negatives_per_positive: float = 8.0  # distant NA makes up what denials leave short of this
    fact_weight: float = 0.3  # of the graph's label, where a person's has 1
    guess_weight: float = 0.3  # of a distant NA
    batch_size: int = 64
    learning_rate: float = 0.015
    l2: float = 5e-5

    default_threshold: float = 0.25  # until there are enough validation triples to choose one

    def __post_init__(self) -> None:
        if self.group_size > 1 and self.bag != "mean":
            raise ValueError('Attention among bags needs bag="mean".')
        if not 0 <= self.closing_epochs < self.epochs:
            raise ValueError("The closing epochs must be fewer than the epochs.")

    @property
    def reach(self) -> Reach:
        scale = _LETTERS_PER_CHARACTER if self.language == "en" else 1
        return Reach(self.reach_characters * scale, self.reach_mentions, self.nested_negatives)


PRESETS: dict[str, BagSettings] = {
    "fast": BagSettings(),
    "accurate": BagSettings(members=3, epochs=12, closing_epochs=6),
    "paper": BagSettings(
        reach_characters=120,
        reach_mentions=20,
        nested_negatives=False,
        unit="words",
        context=20,
        word_edges=False,
        glove_epochs=15,
        position_size=5,
        pair="types",
        gate=True,
        filters=230,
        pieces=3,
        bag="mean",
        group_size=4,
        dropout=0.5,
        token_dropout=0.0,
        epochs=6,
        closing_epochs=0,
        sentences_per_bag=8,
        denials_per_positive=2.0,
        negatives_per_positive=6.0,
        fact_weight=1.0,
        guess_weight=1.0,
        learning_rate=2e-3,
        l2=1e-5,
    ),
}

# Section 5: what to change in `paper` for its comparisons and its ablations.
VARIANTS: dict[str, dict[str, Any]] = {
    "CNN+BAG-ATT": {"pair": "none", "gate": False, "pieces": 1},
    "PCNN+BAG-ATT": {"pair": "none", "gate": False},
    "ENT-AWARE": {"pair": "names"},
    "w/o SEG": {"gate": False},
    "w/o ONG": {"pair": "none"},
    "w/o BAG-ATT": {"group_size": 1},
}


def settings_for(preset: str, language: Language, seed: int = 0) -> BagSettings:
    return replace(PRESETS[preset], language=language, seed=seed)
