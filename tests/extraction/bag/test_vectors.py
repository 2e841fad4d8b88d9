from dataclasses import replace

import pytest
import torch

from extraction.bag.glove import co_occurrences, train_glove
from extraction.bag.settings import settings_for
from extraction.bag.tokens import tokenise
from extraction.bag.training import train
from extraction.bag.vectors import read_vectors
from extraction.distant.labelling import label
from extraction.types import Example, ExtractionError
from tests.extraction.distant.toy import SCHEMA, fact

SETTINGS = settings_for("paper", "en")
FACTS = [fact(part, "has", "leak") for part in ("pump", "valve", "roof")]


def tokens_of(text):
    return tokenise(label([Example(text)], FACTS, SCHEMA, SETTINGS.reach).candidates, SETTINGS)


def test_neighbours_count_by_their_distance_and_only_within_a_sentence():
    tokens = tokens_of("pump may leak\npump leak")
    word = ["", *tokens.vocabulary]
    counts = {(word[a], word[b]): n for a, b, n in zip(*co_occurrences(tokens), strict=True)}
    one_way = {("pump", "may"): 1, ("may", "leak"): 1, ("pump", "leak"): 1.5}
    assert counts == one_way | {(b, a): n for (a, b), n in one_way.items()}


def test_words_in_like_company_get_like_vectors():
    text = "oil pump drips leak\noil valve drips leak\nleak under wet slate roof tiles\n"
    tokens = tokens_of(text * 30)
    torch.manual_seed(0)
    vectors = train_glove(tokens, 50, 100, torch.device("cpu"))
    pump, valve, roof = (vectors[tokens.vocabulary.index(f.head.name) + 1] for f in FACTS)
    assert torch.dist(pump, valve) < torch.dist(pump, roof)


@pytest.mark.parametrize("heading", ["", "3 2\n"])
def test_glove_and_word2vec_files_are_read(tmp_path, heading):
    path = tmp_path / "vectors.txt"
    path.write_text(heading + "水泵 1 2 \nother 0 0\nPump 3 -4e-1\n", encoding="utf-8")
    assert read_vectors(path, ["pump", "3", "水泵"], 2) == {1: [3, -0.4], 3: [1, 2]}


@pytest.mark.parametrize(
    ("content", "message"),
    [("a 1 2\npump 1 2 3", "line 2 has 3 numbers"), ("pump x y", "x"), ("a 1 2", "no word")],
)
def test_a_bad_vector_file_is_explained(tmp_path, content, message):
    (tmp_path / "vectors.txt").write_text(content)
    with pytest.raises(ExtractionError, match=message):
        read_vectors(tmp_path / "vectors.txt", ["pump"], 2)


def test_training_starts_from_the_files_vectors(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("pump 3 4\n")
    still = replace(SETTINGS, vector_file=str(path), word_size=2, learning_rate=0, fewest_steps=1)
    model = train([Example("pump leak\n" * 2)], FACTS, [], SCHEMA, still)
    x, y = model.ensemble.members[0].words.weight[model.vocabulary.index("pump") + 1].tolist()
    assert x / y == pytest.approx(3 / 4)
