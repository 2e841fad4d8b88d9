"""A model version in storage: one ZIP, so that workers need no shared disk."""

import hashlib
import json
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from django.core.files import File

from annotator.actions.training.predictor import Model, Predictor
from annotator.models import ModelKind, ModelVersion
from annotator.queries.training import Snapshot
from extraction.bag.model import BagModel
from extraction.formats import jsonl
from extraction.joint.model import JointModel

SNAPSHOT = "snapshot.jsonl"

_loaded: dict[str, tuple[object, Model]] = {}


def store(version: ModelVersion, model: Model, snapshot: Snapshot) -> None:
    """Fills in the version's archive and digest. The caller saves the row."""
    with TemporaryDirectory() as name, TemporaryFile() as packed:
        folder = Path(name)
        model.save(folder)
        with (folder / SNAPSHOT).open("w+b") as records:
            records.writelines(map(jsonl.write, snapshot.records()))
            records.seek(0)
            version.snapshot_digest = hashlib.file_digest(records, "sha256").hexdigest()
        about = {
            "kind": version.kind,
            "snapshot_sha256": version.snapshot_digest,
            "calibration": version.calibration,
        }
        (folder / "version.json").write_text(json.dumps(about))
        with zipfile.ZipFile(packed, "w") as archive:
            for path in sorted(folder.rglob("*")):
                archive.write(path, path.relative_to(folder))
        version.archive.save(f"{version.project.slug}-{version.kind}.zip", File(packed), save=False)


def load(version: ModelVersion) -> Predictor:
    """The last model of each kind stays in memory, so that trying a sentence is quick."""
    key = version.pk, version.created_at
    if version.kind not in _loaded or _loaded[version.kind][0] != key:
        _loaded.pop(version.kind, None)
        _loaded[version.kind] = key, read(version)
    return Predictor(_loaded[version.kind][1], version)


def unload() -> None:
    _loaded.clear()


def read(version: ModelVersion) -> Model:
    """A copy of the caller's own."""
    with TemporaryDirectory() as folder, version.archive.open("rb") as packed:
        with zipfile.ZipFile(packed) as archive:
            archive.extractall(folder, (name for name in archive.namelist() if name != SNAPSHOT))
        return (JointModel if version.kind == ModelKind.JOINT else BagModel).load(folder)


def training_texts(version: ModelVersion) -> set[str]:
    with version.archive.open("rb") as packed, zipfile.ZipFile(packed) as archive:
        records = map(json.loads, archive.open(SNAPSHOT))
        return {record["text"] for record in records if record.get("split") == "train"}
