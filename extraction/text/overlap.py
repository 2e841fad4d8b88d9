"""Finding the same text again where it was cut into other passages."""

from collections import Counter
from collections.abc import Sequence

from extraction.text.names import fold
from extraction.text.sentences import sentences

_TELLING_LENGTH = 20  # a shorter sentence may recur by chance
_MOST_COPIES = 4  # a sentence in more texts than this is boilerplate


def sharing_a_sentence(texts: Sequence[str], others: Sequence[str]) -> set[str]:
    """Those of `texts` that have a telling sentence in common with one of the `others`."""
    copies = Counter(sentence for text in others for sentence in _telling(text))
    if not copies:
        return set()
    shared = {text: found for text in texts if (found := _telling(text) & copies.keys())}
    copies.update(sentence for found in shared.values() for sentence in found)
    return {text for text, found in shared.items() if min(copies[s] for s in found) <= _MOST_COPIES}


def _telling(text: str) -> set[str]:
    folded = (fold(text[start:end]) for start, end in sentences(text))
    return {sentence for sentence in folded if len(sentence) >= _TELLING_LENGTH}
