"""Counts a labelled set, and draws its examples."""

import numpy as np

from extraction.distant.arrays import Ints
from extraction.distant.candidates import Candidates
from extraction.distant.figures import ClassSummary, NameCount, Quote, Summary
from extraction.distant.labelling import DistantSet

_EXAMPLES = 3
_COMMONEST_NAMES = 30
_CONTEXT = 40  # characters on either side of an example's pair


def summarise(labelled: DistantSet) -> Summary:
    candidates, of_instances = labelled.candidates, labelled.instance_classes()
    of_bags = np.column_stack([~labelled.holds.any(axis=1), labelled.holds])
    sentence = candidates.mentions.sentence[candidates.instances.head]
    single = sentence[candidates.bag_starts[:-1]] == sentence[candidates.bag_starts[1:] - 1]
    classes = []
    for column, relation in enumerate((None, *candidates.schema.relations)):
        instances, bags = of_instances[:, column], of_bags[:, column]
        # People's own triples would show nothing of how well the labelling guesses.
        guessed = np.flatnonzero(instances & labelled.distant)
        classes.append(
            ClassSummary(
                relation,
                instances=int(instances.sum()),
                bags=int(bags.sum()),
                single_sentence_bags=int((bags & single).sum()),
                examples=_examples(candidates, guessed),
            )
        )
    return Summary(
        passages=len(candidates.texts),
        names=len(labelled.matcher.entities),
        instances=len(of_instances),
        bags=candidates.bag_count,
        single_sentence_bags=int(single.sum()),
        classes=classes,
        commonest_names=_commonest(labelled),
    )


def _examples(candidates: Candidates, instances: Ints) -> list[Quote]:
    drawn = np.random.default_rng(0).choice(instances, min(len(instances), _EXAMPLES), False)
    quotes = []
    for text, head, tail in candidates.in_sentences(drawn):
        start = max(0, min(head.start, tail.start) - _CONTEXT)
        end = max(head.end, tail.end) + _CONTEXT
        quotes.append(Quote(text[start:end], head.shifted(-start), tail.shifted(-start)))
    return quotes


def _commonest(labelled: DistantSet) -> list[NameCount]:
    """Counted in the sentences that have an instance. An excluded name is not among them."""
    candidates, sought = labelled.candidates, set(labelled.matcher.entities)
    mentions = candidates.mentions
    numbers, rows, counts = np.unique(mentions.entity, return_index=True, return_counts=True)
    found: list[NameCount] = []
    for at in np.lexsort((rows, -counts)):
        entity, row = candidates.entities[numbers[at]], rows[at]
        if entity in sought:
            text = candidates.texts[candidates.sentences.passage[mentions.sentence[row]]]
            name = text[mentions.start[row] : mentions.end[row]]
            found.append(NameCount(name, entity.type, int(counts[at])))
        if len(found) == _COMMONEST_NAMES:
            break
    return found
