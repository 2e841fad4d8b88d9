"""When two spellings are one name."""

import unicodedata
from collections.abc import Sequence


class _Folds(dict[int, str]):
    """A table for `str.translate` that fills as characters come up."""

    def __missing__(self, code: int) -> str:
        # Decomposed, so that folding character by character equals folding the whole.
        folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        self[code] = "".join(folded.split())
        return self[code]


_FOLDS = _Folds()


def fold(name: str) -> str:
    """The name with width, case and spacing folded away."""
    return name.translate(_FOLDS)


def fold_with_origins(text: str) -> tuple[str, Sequence[int]]:
    """The folded text, and for each of its characters the offset that it came from."""
    folded = fold(text)
    if len(folded) == len(text) and text.split() == [text]:  # only white space folds to nothing
        return folded, range(len(text))
    pieces = list(map(_FOLDS.__getitem__, map(ord, text)))
    return folded, [offset for offset, piece in enumerate(pieces) for _ in piece]


def splits_a_word(text: str, offset: int) -> bool:
    """Whether a boundary here would fall inside a Latin word or a number."""
    pair = text[offset - 1 : offset + 1] if offset else ""
    return len(pair) == 2 and pair.isascii() and pair.isalnum()
