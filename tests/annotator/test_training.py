"""Retraining through the pages and the real tasks, on a tiny encoder."""

import io
import zipfile
from dataclasses import replace

import pytest

from annotator.actions.ontology.revising import revise
from annotator.actions.training import archives, fitting, versions
from annotator.actions.training.fitting import Recipe, train
from annotator.actions.training.predicting import predict
from annotator.models import Job, ModelKind
from annotator.queries import training_limits
from annotator.queries.ontology.terms import document_of
from annotator.queries.training import active_version, snapshot, training_is_due
from annotator.tasks import training as tasks
from extraction.calibration import Calibration
from extraction.joint import settings as joint_settings
from extraction.joint.model import JointModel
from extraction.types import no_progress
from ontology import editing
from ontology.spec import PairsSpec, RelationSpec, TermSpec
from tests.cast import load, propose, version
from tests.texts import PARTS, STATES, fault, record, reports
from tests.tiny_encoder import build_tiny_encoder

LINES = reports()
TEXTS = [line["text"] for line in LINES]
TASKS = {
    Job.Kind.TRAIN_JOINT: tasks.train_joint,
    Job.Kind.PREDICT: tasks.top_up,
    Job.Kind.SECOND_LOOK: tasks.second_look,
    Job.Kind.TRY: tasks.try_text,
}


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return str(build_tiny_encoder(tmp_path_factory.mktemp("encoder"), TEXTS))


@pytest.fixture
def seeded(project, encoder, settings, monkeypatch):
    settings.ENCODER = encoder
    schedule = joint_settings.Schedule(1, 1e-2)
    quick = replace(joint_settings.PRESETS["fast"], width=32, schedule=schedule, min_steps=50)
    monkeypatch.setitem(joint_settings.PRESETS, "fast", quick)
    monkeypatch.setitem(joint_settings.PRESETS, "accurate", quick)  # the default on a GPU
    load(project, *LINES[:30])
    return project


def work(project):
    """As the model worker would, but for the bag model."""
    for job in project.jobs.filter(state="queued").order_by("id"):
        if job.kind in TASKS:
            TASKS[job.kind](job.pk)
        else:
            job.delete()
    assert not project.jobs.exclude(state="done").values_list("outcome")


def retrained(manager):
    manager.press("retrain")
    work(manager.project)
    return manager.project.versions.latest("id")


def test_a_version_is_explained_tried_and_downloaded(seeded, manager, tmp_path):
    load(seeded, *LINES[30:40], record("经拆解，水泵已经过热，并无他事。"), split="validation")
    before = manager.open("models")
    assert (before.context["plan"].triples, "there are 10" in before.text) == (30, True)
    trained = retrained(manager)
    assert (trained.active, trained.calibration) == (True, None)
    assert trained.losses[0] > trained.losses[-1]

    page = manager.open("version", trained.pk)
    assert [(error["head"], score > 0) for error, score in page.context["errors"]] == [
        ("水泵", True)
    ]
    assert "uncalibrated" in page.text

    manager.press("try_text", text=TEXTS[50])
    work(seeded)
    [(shown, _)] = manager.open("try_text").context["found"]
    assert shown["head"] == LINES[50]["spo_list"][0]["h"]["name"]
    assert seeded.passages.count() == 41
    assert archives.load(trained).model is archives.load(seeded.versions.get()).model

    archive = manager.open("download_version", trained.pk).getvalue()
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path)
    alone = JointModel.load(tmp_path).extract(TEXTS[50:55])
    assert alone == archives.load(trained).extract(TEXTS[50:55]) != [[]] * 5


def test_it_continues_only_from_a_model_that_knows_nothing_it_should_not(seeded, manager):
    retrained(manager)
    load(seeded, *LINES[30:35])
    assert retrained(manager).continued_from == 1
    load(seeded, *LINES[35:40])
    load(seeded, LINES[0], split="validation")
    assert retrained(manager).continued_from is None


def test_a_model_outlives_a_new_type_and_a_rename(seeded, manager):
    old = retrained(manager)
    spec = editing.adding(document_of(seeded), "entity_types", TermSpec("工位"))
    later = RelationSpec("导致", pairs=(PairsSpec(("部件单元",), ("故障状态",)),))
    spec = editing.adding(spec, "relations", later)
    spec = editing.changing(spec, "relations", "部件故障", {"name": "出现故障"})
    revise(seeded, manager.user, spec, confirmed=True)
    load(seeded, TEXTS[60])
    predict(seeded, None, seeded.versions.get(pk=old.pk), no_progress)
    assert seeded.proposals.get().triple(seeded.catalogue).relation == "出现故障"
    new = retrained(manager)
    assert (new.active, new.continued_from, "工位" in new.terms["types"]) == (True, None, True)
    [found] = archives.load(new).extract([TEXTS[60]], 0)
    assert "导致" not in {triple.relation for triple, _ in found}  # nobody has labelled one


def test_a_clearly_worse_version_waits_to_be_promoted(seeded, manager, monkeypatch):
    load(seeded, *LINES[30:140], split="validation")
    good = retrained(manager)
    assert good.scores["validation"]["f1"] > 0.9
    untaught = replace(
        joint_settings.PRESETS["fast"], schedule=joint_settings.Schedule(1, 0), min_steps=1
    )
    monkeypatch.setitem(joint_settings.PRESETS, "fast", untaught)
    poor = train(seeded, None, Recipe(ModelKind.JOINT, "fast"), no_progress)
    assert (poor.active, poor.scores["rival"]["number"]) == (False, 1)
    for wanted in (poor, good):
        manager.press("activate", wanted.pk)
        assert active_version(seeded, "joint") == wanted


def test_the_queue_gets_calibrated_scores(seeded, manager, monkeypatch):
    load(seeded, *LINES[30:140], split="validation")
    load(seeded, TEXTS[141])
    line = Calibration(0.5, -0.2)
    monkeypatch.setattr(fitting, "fit_calibration", lambda *_: line)
    [[raw]] = archives.load(retrained(manager)).model.extract([TEXTS[141]])
    assert seeded.proposals.get().score == pytest.approx(line(raw.score))
    assert "uncalibrated" not in manager.open("review_facts").context["lead"]["scores"]


def test_a_second_look_finds_the_slip_and_stays_dismissed(seeded, manager):
    retrained(manager)
    load(seeded, record(TEXTS[70]), LINES[71])
    load(seeded, record(TEXTS[72]), split="test")
    manager.press("second_looks")
    work(seeded)
    [(look, _)] = manager.open("second_looks").context["rows"]
    assert look.passage.text == TEXTS[70]
    manager.press("dismiss_second_look", look.pk)
    manager.press("second_looks")
    work(seeded)
    assert manager.open("second_looks").context["rows"] == []


def test_pressing_twice_starts_one_training(seeded, manager):
    manager.press("retrain")
    seeded.jobs.filter(kind="train_bag").update(state="done")
    manager.press("retrain")
    assert sorted(seeded.jobs.values_list("kind", flat=True)) == ["train_bag", "train_joint"]


def test_it_retrains_by_itself_after_so_many_new_verdicts(seeded, manager):
    manager.press("automatic_retraining", after=10)
    texts = [(f"{part}{state}。", part, state) for part in PARTS[:4] for state in STATES]
    load(seeded, *(text for text, *_ in texts))
    model, started = version(seeded, "joint"), []
    for text, *names in texts:
        passage = seeded.passages.get(text=text)
        propose(seeded, model, passage, fault(text, *names))
        manager.judge(passage, fault(text, *names), "accept")
        started.append(seeded.jobs.filter(state="queued").update(state="done"))
    assert [n for n, jobs in enumerate(started, 1) if jobs] == [10, 20]


def test_old_weights_go_but_never_those_in_use(
    project, manager, django_capture_on_commit_callbacks
):
    rows = [version(project, "joint", number) for number in range(1, 9)]
    for row in rows:
        row.archive.save("model.zip", io.BytesIO(b"weights"))
    versions.activate(project, None, rows[1])
    with django_capture_on_commit_callbacks(execute=True):
        versions.prune_weights(project, "joint")
    kept = [row.number for row in rows if row.archive.storage.exists(row.archive.name)]
    assert kept == [2, 4, 5, 6, 7, 8]
    assert "no longer kept" in manager.press("activate", rows[0].pk).text
    assert active_version(project, "joint") == rows[1]


def test_a_large_project_is_sampled_with_its_latest_work(seeded, reviewer, monkeypatch):
    load(seeded, *LINES[30:40], split="validation")
    load(seeded, *TEXTS[40:60], "水泵漏水。")
    passage, leak = seeded.passages.latest("id"), fault("水泵漏水。", "水泵", "漏水")
    propose(seeded, version(seeded, "joint"), passage, leak)
    reviewer.judge(passage, leak, "reject")
    for name, most in {"LABELLED": 2, "UNLABELLED": 3, "SCORED": 4}.items():
        monkeypatch.setattr(training_limits, f"MOST_{name}", most)
    data = snapshot(seeded, "bag")
    assert [len(data.labelled), len(data.unlabelled), len(data.validation)] == [2, 3, 4]
    assert data.labelled[-1].rejected == {leak}


def test_an_import_makes_a_training_due_only_if_it_brings_labels(seeded):
    version(seeded, "joint")
    load(seeded, *TEXTS[30:40])
    assert not training_is_due(seeded)
    load(seeded, LINES[40])
    assert training_is_due(seeded)
