"""What is trained, on what, and the cache of finished trainings."""

import hashlib
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import torch

from benchmarks.data import SCHEMA, read_examples, read_opennre, schema_of, with_validation
from benchmarks.joint.noise import with_noise
from benchmarks.reports import peak_megabytes
from extraction.joint.decoding import Explained
from extraction.joint.model import JointModel
from extraction.joint.settings import ABLATIONS, PRESETS, JointSettings, Schedule, settings_for
from extraction.joint.training import train
from extraction.model_folder import best_device
from extraction.scoring import LOWEST_SCORE
from extraction.types import Example, Prediction, Schema

NOISE_SHARES = (0.1, 0.2, 0.3, 0.4, 0.5)

# Ten trainings at the paper's size would take days on a CPU.
SMALL_PAPER = replace(
    PRESETS["paper"],
    encoder=PRESETS["fast"].encoder,
    encoder_size=PRESETS["fast"].encoder_size,
    width=128,
    relation_width=64,
    schedule=Schedule(12, 3e-3),
    batch_size=8,
)


def folder_for(recipe: object, cache: Path) -> Path:
    described = msgspec.json.encode((recipe, best_device().type), order="deterministic")
    return cache / hashlib.sha256(described).hexdigest()[:16]


class Run(NamedTuple):
    examples: list[Example]
    validation: list[Example]
    test: list[Example]
    schema: Schema
    settings: JointSettings

    def folder(self, cache: Path) -> Path:
        return folder_for(self, cache)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak, on the GPU if one was used
    threads: int = 1


class Outcome(NamedTuple):
    cost: Cost
    threshold: float
    explained: list[list[Explained]]  # on the test texts

    @property
    def found(self) -> list[list[Prediction]]:
        return [[Prediction(*triple[:2]) for triple in row] for row in self.explained]


def all_runs(data: Path) -> dict[str, Run]:
    def fault(name: str, settings: JointSettings) -> Run:
        examples, validation = with_validation(read_examples(data / "fault" / name))
        return Run(examples, validation, read_examples(data / "fault/test.jsonl"), SCHEMA, settings)

    fast, paper = fault("train.jsonl", PRESETS["fast"]), fault("seed.jsonl", SMALL_PAPER)
    reserved = "\n".join(example.text for example in fast.examples + fast.validation)
    extra = [e for e in read_opennre(data / "fault/ccl2022.jsonl") if e.text not in reserved]
    english = read_examples(data / "maintie/train.jsonl")
    return {
        "accurate": fast._replace(settings=PRESETS["accurate"]),
        "fast": fast,
        "fast, seed": fault("seed.jsonl", PRESETS["fast"]),
        "fast, with ccl2022": fast._replace(examples=fast.examples + extra),
        "accurate, maintie": Run(
            *with_validation(english),
            read_examples(data / "maintie/dev.jsonl"),
            schema_of(english),
            settings_for("accurate", "en"),
        ),
        "paper": paper,
        **{
            f"paper, no {module}": paper._replace(settings=_ablated(changes))
            for module, changes in ABLATIONS.items()
        },
        **{
            f"paper, {share:.0%} noise": paper._replace(examples=with_noise(paper.examples, share))
            for share in NOISE_SHARES
        },
    }


def _ablated(changes: dict[str, Any]) -> JointSettings:
    schedule = SMALL_PAPER.schedule
    if "embedding_width" in changes:
        schedule = replace(schedule, encoder_learning_rate=schedule.learning_rate)
    return replace(SMALL_PAPER, schedule=schedule, **changes)


def outcome(run: Run, cache: Path) -> Outcome:
    path = run.folder(cache) / "outcome.json"
    if not path.exists():
        # A process of its own, so that the peak memory is this training's.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            found = process.submit(_train, run, path.parent, torch.get_num_threads()).result()
        path.with_suffix(".part").write_bytes(msgspec.json.encode(found))
        path.with_suffix(".part").replace(path)
    return msgspec.json.decode(path.read_bytes(), type=Outcome)


def _peak() -> float:
    if best_device().type == "cuda":
        return torch.cuda.max_memory_allocated() / 2**20
    return peak_megabytes()


def _train(run: Run, folder: Path, threads: int) -> Outcome:
    torch.set_num_threads(threads)
    started, cpu_started = time.monotonic(), time.process_time()
    model = train(run.examples, run.validation, run.schema, run.settings)
    cost = Cost(time.monotonic() - started, time.process_time() - cpu_started, _peak(), threads)
    model.save(folder)
    explained = JointModel.load(folder).explain([e.text for e in run.test], LOWEST_SCORE)
    return Outcome(cost, model.threshold, explained)
