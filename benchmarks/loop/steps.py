"""The benchmark's steps. Each starts from the database that an earlier one left."""

import io
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from django.conf import settings
from django.db import connection

from annotator.actions.imports.files import ImportOptions, import_file
from annotator.actions.members import add_member
from annotator.actions.projects import create_project
from annotator.actions.training import archives
from annotator.actions.training.fitting import Recipe, train
from annotator.actions.training.predicting import predict
from annotator.actions.training.requests import require_active_versions
from annotator.models import ModelKind, Passage, Project, Role, Split
from benchmarks.data import read_examples
from benchmarks.loop.reviewer import Reviewer, true_triples
from extraction import scoring
from extraction.calibration import Calibration
from extraction.formats import jsonl
from extraction.formats.record import Record
from extraction.types import Labels, Prediction, no_progress
from ontology.spec import preset

FIRST_ROUND_SCORE = 0.5  # the first model's weaker proposals are left for a better one
BUDGET = 600  # actions, for comparing two orders


@dataclass
class Outcome:
    """A step's review, and then the joint extractor that was trained on it."""

    work: list[tuple[int, int]] = field(default_factory=list)
    found: list[list[Prediction]] = field(default_factory=list)  # on test.jsonl
    threshold: float = 0
    calibration: Calibration | None = None
    validation_f1: float = 0
    continued: bool = False
    took_over: bool = False
    cpu_seconds: float = 0  # to train and score


class Steps:
    def __init__(self, data: Path) -> None:
        self.data = data
        self.pool, self.test = (read_examples(data / f"{n}.jsonl") for n in ("pool", "test"))

    def run(self, name: str, after: str | None, step: Callable[[], Outcome]) -> Outcome:
        path = settings.HOME / "steps" / f"{name}.json"
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            if after:
                self.return_to(after)
            outcome = step()
            with closing(sqlite3.connect(path.with_suffix(".sqlite3"))) as copy:
                connection.connection.backup(copy)
            path.with_suffix(".part").write_bytes(msgspec.json.encode(outcome))
            path.with_suffix(".part").replace(path)
        return msgspec.json.decode(path.read_bytes(), type=Outcome)

    def return_to(self, name: str) -> None:
        connection.ensure_connection()
        with closing(sqlite3.connect(settings.HOME / "steps" / f"{name}.sqlite3")) as copy:
            copy.backup(connection.connection)

    @property
    def project(self) -> Project:
        return Project.objects.latest("id")

    def reviewer(self) -> Reviewer:
        return Reviewer(self.project, true_triples(self.project, self.pool))

    def set_up(self) -> Outcome:
        """The pool's validation passages get their labels, as annotators would give them."""
        slug = f"faults-{Project.objects.count()}"
        project = create_project(Project(slug=slug, name=slug), preset("fault"), None)
        add_member(project, None, "reviewer", Role.REVIEWER)
        for name, text_only in (("seed.jsonl", False), ("pool.jsonl", True)):
            with (self.data / name).open("rb") as file:
                import_file(project, None, file, name, ImportOptions(text_only=text_only))
        truth = true_triples(project, self.pool)
        reserved = project.passages.filter(split=Split.VALIDATION, state=Passage.State.OPEN)
        labelled = (Record(p.text, labels=Labels.of(truth[p.pk]), complete=True) for p in reserved)
        content = io.BytesIO(b"".join(map(jsonl.write, labelled)))
        import_file(project, None, content, "reserved.jsonl", ImportOptions())
        return Outcome()

    def predict(self) -> Outcome:
        project = self.project
        for version in require_active_versions(project):
            predict(project, None, version, no_progress, stale_first=True)
        return Outcome()

    def verdicts_alone(self) -> Outcome:
        reviewer = self.reviewer()
        reviewer.judge_facts(FIRST_ROUND_SCORE)
        return Outcome(reviewer.work)

    def complete(self, share: float) -> Outcome:
        reviewer = self.reviewer()
        left = self.project.passages.filter(split=Split.TRAIN, state__in=Passage.UNDECIDED)
        reviewer.complete_passages(round(share * left.count()))
        return Outcome(reviewer.work)

    def spend(self, *, informative: bool) -> Outcome:
        reviewer = self.reviewer()
        reviewer.spend(BUDGET, informative)
        return Outcome(reviewer.work)

    def retrain_with_unjudged_as_false(self) -> Outcome:
        """What the app never does."""
        self.project.passages.filter(state=Passage.State.IN_REVIEW).update(complete=True)
        return self.retrain()

    def retrain(self, *, may_continue: bool = True, with_bag: bool = False) -> Outcome:
        if with_bag:
            train(self.project, None, Recipe(ModelKind.BAG, "fast"), no_progress)
        recipe = Recipe(ModelKind.JOINT, "fast", may_continue=may_continue)
        started = time.process_time()
        version = train(self.project, None, recipe, no_progress)
        cpu_seconds = time.process_time() - started
        predictor = archives.load(version)
        found = predictor.extract([example.text for example in self.test], scoring.LOWEST_SCORE)
        return Outcome(
            found=found,
            threshold=predictor.threshold,
            calibration=Calibration(*version.calibration) if version.calibration else None,
            validation_f1=version.scores["validation"]["f1"],
            continued=version.continued_from is not None,
            took_over=version.active,
            cpu_seconds=cpu_seconds,
        )
