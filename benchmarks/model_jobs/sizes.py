"""One size of project, of which a fiftieth is labelled."""

import random
import sys
from contextlib import redirect_stdout
from pathlib import Path
from statistics import median_low

from annotator.models import DistantRun, ModelKind
from benchmarks.data import read_examples
from benchmarks.driving import Site
from benchmarks.model_jobs.project import SLUG, create, signed_in
from benchmarks.wide.clock import Clock
from extraction.text.sentences import sentences
from tests.tiny_encoder import build_tiny_encoder

_ONE_LABELLED_IN = 50
_LONGEST_SENTENCE = 70
_TRIES = 5


def run(site: Site, folder: Path, data: Path, count: int) -> dict[str, tuple[float, float]]:
    """Seconds and peak megabytes. A command's include starting Python and loading torch."""
    labelled = read_examples(data / "fault" / "train.jsonl")[: count // _ONE_LABELLED_IN]
    texts = _recombined(data, count - len(labelled))
    with redirect_stdout(sys.stderr):
        project = create(folder, labelled, texts)
    encoder = build_tiny_encoder(folder / "encoder", [*texts, *(e.text for e in labelled)])
    found = {}

    def command(name: str, *options: str, more: tuple[object, ...] = ()) -> None:
        clock = Clock()
        clock.command(name, SLUG, *options, *more)
        [[seconds]], [megabytes] = clock.results.seconds.values(), clock.results.megabytes.values()
        found[f"`{' '.join([name, *options])}`"] = seconds, megabytes

    for kind in ModelKind.values:
        command("train", "--model", kind, more=("--encoder", encoder) * (kind == ModelKind.JOINT))
    command("evaluate")
    for kind in ModelKind.values:
        command("extract", "--model", kind, more=(folder / "texts.jsonl",))
    command("predict")
    command("predict", "--all")

    project.passages.update(joint_read=0, bag_read=0)
    with signed_in(site) as manager:
        found["Try a sentence, the first time"] = manager.run_job("models/try/", text=texts[0])
        for name, path in (("page", "models/try/"), ("API", "api:models/try/")):
            tries = [manager.run_job(path, text=text) for text in texts[1 : 1 + _TRIES]]
            found[f"Try a sentence, {name}"] = median_low(tries)
        found["Job: find more proposals"] = manager.run_job("models/predict/")
        found["Job: distant labelling, after a training"] = manager.run_job("distant/")
        DistantRun.objects.all().delete()
        found["Job: distant labelling, afresh"] = manager.run_job("distant/")
    return found


def _recombined(data: Path, count: int) -> list[str]:
    """Different passages of two real sentences each."""
    reports = [example.text for example in read_examples(data / "fault" / "unlabelled.jsonl")]
    each = {text[start:end].strip() for text in reports for start, end in sentences(text)}
    usable = sorted(text for text in each if text.endswith("。") and len(text) <= _LONGEST_SENTENCE)
    draws = random.Random(0).sample(range(len(usable) ** 2), count)
    return [usable[draw // len(usable)] + usable[draw % len(usable)] for draw in draws]
