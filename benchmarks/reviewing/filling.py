"""A long review queue: real reports, numbered apart, with their labels standing in as proposals."""

import random
from itertools import cycle
from pathlib import Path

from annotator.actions.base import writing
from annotator.actions.review.proposals import replace_proposals
from annotator.models import ModelKind, ModelVersion, Project
from annotator.queries.review.queue import count_waiting
from benchmarks.data import read_examples
from benchmarks.driving import Site
from extraction.formats import jsonl
from extraction.formats.record import Record
from extraction.types import Prediction

_LONGEST = 190  # characters, so that a report is one passage
_NUMBER = "{:06}号 "
_AT_A_TIME = 1000


def fill(site: Site, data: Path, path: Path, proposals: int) -> int:
    reports = cycle(e for e in read_examples(data / "pool.jsonl") if len(e.text) <= _LONGEST)
    draws, count = random.Random(0), 0
    found: dict[str, list[Prediction]] = {}
    while count < proposals:
        report, number = next(reports), _NUMBER.format(len(found))
        triples = (triple.shifted(len(number)) for triple in sorted(report.labels.triples))
        found[number + report.text] = [Prediction(t, draws.uniform(0.3, 1)) for t in triples]
        count += len(report.labels.triples)
    path.write_bytes(b"".join(jsonl.write(Record(text, split="train")) for text in found))
    site.run("import_data", "bench", data / "seed.jsonl", path)

    project = Project.objects.get()
    blank = {"trained_on": {}, "scores": {}, "threshold_tuned": False, "seconds": 0}
    version = ModelVersion.objects.create(project=project, kind=ModelKind.JOINT, number=1, **blank)
    passages = [row for row in project.passages.values_list("pk", "text") if row[1] in found]
    for first in range(0, len(passages), _AT_A_TIME):
        batch = {pk: found[text] for pk, text in passages[first : first + _AT_A_TIME]}
        with writing(project):
            replace_proposals(project, version, batch)
    return count_waiting(project)
