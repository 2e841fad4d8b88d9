"""Text to tokens, and from each character to its token.

The encoder reads tokens, but mentions are scored over characters. So labels need no
alignment, and no vocabulary can hide a boundary.
"""

import re
from typing import NamedTuple

from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers

# A character's distance from either end of its token is told apart up to this far.
FARTHEST_PLACE = 15
NO_PLACE = FARTHEST_PLACE + 1  # for what the tokenizer skips, such as white space

# Shared, since a tuple for each character would be most of a training's memory.
_PLACES = [[(before, after) for after in range(NO_PLACE)] for before in range(NO_PLACE)]
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class Tokens(NamedTuple):
    ids: list[int]
    owners: list[int]  # for each character, the index of its token
    places: list[tuple[int, int]]  # for each character, how many precede and follow it there


def adapt(tokenizer: Tokenizer) -> Tokenizer:
    """Make a pretrained tokenizer keep everything and give each Chinese character a token."""
    tokenizer.no_truncation()
    tokenizer.no_padding()
    steps = [tokenizer.pre_tokenizer, pre_tokenizers.Split(Regex(r"\p{Han}"), "isolated")]
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([step for step in steps if step])
    # bert-base-chinese has no capitals yet does not lower the case: ECU would be unknown.
    if tokenizer.token_to_id("A") is None:
        folds = [tokenizer.normalizer, normalizers.Lowercase()]
        tokenizer.normalizer = normalizers.Sequence([fold for fold in folds if fold])
    return tokenizer


def tokenize(tokenizer: Tokenizer, text: str) -> Tokens:
    """Apart from the special ones there is at most one token a character, so a window fits."""
    encoding = tokenizer.encode(_LONE_SURROGATE.sub("\ufffd", text))
    offsets = encoding.offsets
    covering = {at: token for token, span in enumerate(offsets) for at in range(*span)}
    special = (token for token, flag in enumerate(encoding.special_tokens_mask) if flag)
    kept = {token: index for index, token in enumerate(sorted({*special, *covering.values()}))}

    owners, places = [], []
    owner = 0
    for at in range(len(text)):
        place = (NO_PLACE, NO_PLACE)
        if at in covering:
            owner = kept[covering[at]]
            start, end = offsets[covering[at]]
            place = _PLACES[min(at - start, FARTHEST_PLACE)][min(end - 1 - at, FARTHEST_PLACE)]
        owners.append(owner)
        places.append(place)
    ids = encoding.ids
    return Tokens([ids[token] for token in kept], owners, places)
