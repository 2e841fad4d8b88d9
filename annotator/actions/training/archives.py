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
    with TemporaryDirectory() as folder, version.archive.open("rb") as packed:
        with zipfile.ZipFile(packed) as archive:
            archive.extractall(folder, (name for name in archive.namelist() if name != SNAPSHOT))
        model = (JointModel if version.kind == ModelKind.JOINT else BagModel).load(folder)
    return Predictor(model, version)


def training_texts(version: ModelVersion) -> set[str]:
    with version.archive.open("rb") as packed, zipfile.ZipFile(packed) as archive:
        records = map(json.loads, archive.open(SNAPSHOT))
        return {record["text"] for record in records if record.get("split") == "train"}
