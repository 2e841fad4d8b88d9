"""The labelled set as OpenNRE reads it: a ZIP of two files of instances, and the classes."""

from collections.abc import Iterator

import numpy as np

from extraction.distant.arrays import Flags
from extraction.distant.labelling import DistantSet
from extraction.distant.matching import entity_of
from extraction.formats import opennre
from extraction.formats.zipping import zipped
from extraction.types import Entity, Mention, Triple


def write(labelled: DistantSet) -> Iterator[bytes]:
    """The held-out quarter of the bags goes to val.txt, so no pair is in both files."""
    names = (opennre.NA, *labelled.candidates.schema.relations)
    classes = labelled.instance_classes()
    held_out = labelled.held_out_bags(seed=0)[labelled.candidates.instances.bag]
    return zipped(
        [
            (opennre.CLASSES_FILE, [opennre.classes(labelled.candidates.schema)]),
            ("train.txt", _lines(labelled, classes & ~held_out[:, None], names)),
            ("val.txt", _lines(labelled, classes & held_out[:, None], names)),
        ]
    )


def _lines(labelled: DistantSet, classes: Flags, names: tuple[str, ...]) -> Iterator[bytes]:
    def entity(mention: Mention, text: str) -> Entity:
        return labelled.aliases[entity_of(mention, text)]

    instances, columns = np.nonzero(classes)
    quotes = labelled.candidates.in_sentences(instances)
    for (text, head, tail), column in zip(quotes, columns, strict=True):
        yield opennre.line_of(text, Triple(head, names[column], tail), entity)
