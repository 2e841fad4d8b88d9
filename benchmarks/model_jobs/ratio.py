"""The same model on the same real passages: through the job, and called directly, in turns."""

import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from statistics import median

from annotator.actions.training import archives
from annotator.actions.training.fitting import Recipe, train
from annotator.models import ModelKind, Passage
from benchmarks.data import read_examples
from benchmarks.driving import Site
from benchmarks.model_jobs.project import create, signed_in
from extraction.types import no_progress

_LABELLED, _UNLABELLED = 40, 200  # records
_TURNS = 3


def run(site: Site, folder: Path, data: Path) -> list[list[object]]:
    """The bare model is loaded already, and stores nothing. The first job has to load its own."""
    labelled = read_examples(data / "fault" / "seed.jsonl")[:_LABELLED]
    unlabelled = read_examples(data / "fault" / "unlabelled.jsonl")[:_UNLABELLED]
    with redirect_stdout(sys.stderr):
        project = create(folder, labelled, [example.text for example in unlabelled])
    texts = list(project.passages.filter(state=Passage.State.OPEN).values_list("text", flat=True))
    versions = [train(project, None, Recipe(kind), no_progress) for kind in ModelKind]
    project.passages.update(joint_read=1, bag_read=1)
    rows = []
    with signed_in(site) as manager:
        for version in versions:
            model, bare, jobs = archives.read(version), [], []
            model.extract(texts[:10])
            for _ in range(_TURNS):
                project.passages.update(**{f"{version.kind}_read": 0})
                jobs.append(manager.run_job("models/predict/")[0])
                started = time.perf_counter()
                model.extract(texts)
                bare.append(time.perf_counter() - started)
            proposals = project.proposals.filter(version=version).count()
            times = [median(bare), median(jobs), f"{median(bare) / median(jobs):.0%}", jobs[0]]
            rows.append([version.get_kind_display(), len(texts), proposals, *times])
    return rows
