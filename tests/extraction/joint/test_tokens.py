import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.joint.encoder import Encoder
from extraction.joint.tokens import tokenize


@pytest.fixture(scope="module", params=["wordpiece", "sentencepiece"])
def tokenizer(request):
    return Encoder.pretrained(str(request.getfixturevalue(request.param)), None).tokenizer


def test_each_chinese_character_is_a_token_and_english_words_stay_whole(tokenizer):
    tokens = tokenize(tokenizer, "水泵漏水 pumps")
    pieces = [tokenizer.id_to_token(token).lstrip("▁") for token in tokens.ids]
    assert pieces == ["[CLS]", "水", "泵", "漏", "水", "pumps", "[SEP]"]
    assert tokens.owners[-5:] == [5] * 5
    assert len(set(tokens.places[-5:])) == 5


@given(text=st.text())
def test_any_text_has_a_token_for_every_character_and_no_more(tokenizer, text):
    tokens = tokenize(tokenizer, text)
    assert len(tokens.owners) == len(tokens.places) == len(text)
    assert all(owner < len(tokens.ids) for owner in tokens.owners)
    assert len(tokens.ids) <= len(text) + 2
