"""The labelled set as OpenNRE reads it: a ZIP of two files of instances, and the classes."""

from collections.abc import Iterator

import msgspec
import numpy as np

from extraction.distant.arrays import Flags
from extraction.distant.curation import Roots
from extraction.distant.labelling import DistantSet
from extraction.distant.matching import entity_of
from extraction.formats.zipping import zipped
from extraction.types import Mention


def write(labelled: DistantSet) -> Iterator[bytes]:
    """The held-out quarter of the bags goes to val.txt, so no pair is in both files."""
    names = ("NA", *labelled.candidates.schema.relations)
    classes = labelled.instance_classes()
    held_out = labelled.held_out_bags(seed=0)[labelled.candidates.instances.bag]
    return zipped(
        [
            ("rel2id.json", [msgspec.json.encode({name: n for n, name in enumerate(names)})]),
            ("train.txt", _lines(labelled, classes & ~held_out[:, None], names)),
            ("val.txt", _lines(labelled, classes & held_out[:, None], names)),
        ]
    )


def _lines(labelled: DistantSet, classes: Flags, names: tuple[str, ...]) -> Iterator[bytes]:
    """OpenNRE runs `eval` on each line, which fails on JSON's true and null."""
    instances, columns = np.nonzero(classes)
    quotes = labelled.candidates.in_sentences(instances)
    for (text, head, tail), column in zip(quotes, columns, strict=True):
        line = {
            "text": text,
            "h": _end(head, text, labelled.aliases),
            "t": _end(tail, text, labelled.aliases),
            "relation": names[column],
        }
        yield msgspec.json.encode(line) + b"\n"


def _end(mention: Mention, text: str, aliases: Roots) -> dict[str, object]:
    name, kind = aliases[entity_of(mention, text)]
    return {"id": f"{kind}:{name}", "name": mention.name_in(text), "type": kind, "pos": mention[:2]}
