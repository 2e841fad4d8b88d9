"""The labelled set as OpenNRE reads it: a ZIP of two files of instances, and the classes."""

import zipfile
from collections.abc import Iterator
from tempfile import TemporaryFile

import msgspec
import numpy as np

from extraction.distant.arrays import Flags
from extraction.distant.labelling import DistantSet
from extraction.distant.matching import entity_of
from extraction.types import Mention

_CHUNK = 2**20


def write(labelled: DistantSet) -> Iterator[bytes]:
    """The held-out quarter of the bags goes to val.txt, so no pair is in both files."""
    names = ("NA", *labelled.candidates.schema.relations)
    classes = labelled.instance_classes()
    held_out = labelled.held_out_bags(seed=0)[labelled.candidates.instances.bag]
    with TemporaryFile() as packed:
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(
                "rel2id.json", msgspec.json.encode({n: i for i, n in enumerate(names)})
            )
            for name, chosen in (("train.txt", ~held_out), ("val.txt", held_out)):
                with archive.open(name, "w", force_zip64=True) as file:
                    file.writelines(_lines(labelled, classes & chosen[:, None], names))
        packed.seek(0)
        yield from iter(lambda: packed.read(_CHUNK), b"")


def _lines(labelled: DistantSet, classes: Flags, names: tuple[str, ...]) -> Iterator[bytes]:
    """OpenNRE runs `eval` on each line, which fails on JSON's true and null."""
    instances, columns = np.nonzero(classes)
    quotes = labelled.candidates.in_sentences(instances)
    for (text, head, tail), column in zip(quotes, columns, strict=True):
        line = {
            "text": text,
            "h": _end(head, text),
            "t": _end(tail, text),
            "relation": names[column],
        }
        yield msgspec.json.encode(line) + b"\n"


def _end(mention: Mention, text: str) -> dict[str, object]:
    name, kind = entity_of(mention, text)
    return {"id": f"{kind}:{name}", "name": mention.name_in(text), "type": kind, "pos": mention[:2]}
