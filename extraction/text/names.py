"""When two spellings are one name."""

import unicodedata
from functools import cache


@cache
def _fold_character(character: str) -> str:
    # Decomposed, so that folding character by character equals folding the whole.
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    return "".join(folded.split())


def fold(name: str) -> str:
    """The name with width, case and spacing folded away."""
    return "".join(map(_fold_character, name))


def fold_with_origins(text: str) -> tuple[str, list[int]]:
    """The folded text, and for each of its characters the offset that it came from."""
    pieces = list(map(_fold_character, text))
    return "".join(pieces), [offset for offset, piece in enumerate(pieces) for _ in piece]


def splits_a_word(text: str, offset: int) -> bool:
    """Whether a boundary here would fall inside a Latin word or a number."""
    pair = text[offset - 1 : offset + 1] if offset else ""
    return len(pair) == 2 and pair.isascii() and pair.isalnum()
