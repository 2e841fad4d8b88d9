"""The presets. The web process reads them, so nothing here imports torch."""

from dataclasses import dataclass, replace
from typing import Literal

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
    unit: Literal["characters", "words"] = "characters"
    context: int = 5  # tokens kept on either side of the pair
    hints: bool = True  # tell each token its place in its word and the type matched over it
    glove_epochs: int = 0  # 0 starts from random vectors
    vector_file: str | None = None  # GloVe or word2vec text, instead of training vectors

    # The network
    word_size: int = 50
    position_size: int = 8
    farthest_position: int = 30
    gate: Literal["types", "names", "none"] = "none"
    filters: int = 96
    window: int = 3
    pieces: Literal[1, 3, 5] = 5  # 1 is a plain CNN; 5 pools the two mentions on their own
    bag: Literal["mean", "best"] = "best"
    group_size: int = 1  # bags of one label that attend to each other; needs bag="mean"
    dropout: float = 0.3
    token_dropout: float = 0.1
    members: int = 1  # networks whose scores are averaged

    # Training
    epochs: int = 6
    closing_epochs: int = 3  # the last of the epochs, which also learn from the held-out bags
    fewest_steps: int = 100  # a small corpus gets more epochs
    most_positives: int = 20_000  # drawn for an epoch, which bounds the time on a large corpus
    sentences_per_bag: int = 4
    denials_per_positive: float = 3.0
    guesses_per_positive: float = 1.0
    fact_weight: float = 0.5  # of the graph's label, where a person's has 1
    guess_weight: float = 0.2  # of a distant NA
    batch_size: int = 64
    learning_rate: float = 4e-3
    l2: float = 1e-5

    default_threshold: float = 0.5

    def __post_init__(self) -> None:
        if self.group_size > 1 and self.bag != "mean":
            raise ValueError('Attention among bags needs bag="mean".')

    @property
    def reach(self) -> Reach:
        scale = _LETTERS_PER_CHARACTER if self.language == "en" else 1
        return Reach(self.reach_characters * scale, self.reach_mentions)


PRESETS: dict[str, BagSettings] = {
    "fast": BagSettings(),
    "accurate": BagSettings(members=4),
    "paper": BagSettings(
        reach_characters=120,
        reach_mentions=20,
        unit="words",
        context=20,
        hints=False,
        glove_epochs=15,
        position_size=5,
        gate="types",
        filters=230,
        pieces=3,
        bag="mean",
        group_size=4,
        dropout=0.5,
        token_dropout=0.0,
        closing_epochs=0,
        sentences_per_bag=8,
        denials_per_positive=2.0,
        guesses_per_positive=4.0,
        fact_weight=1.0,
        guess_weight=1.0,
        learning_rate=2e-3,
    ),
}


def settings_for(preset: str, language: Language, seed: int = 0) -> BagSettings:
    return replace(PRESETS[preset], language=language, seed=seed)
