"""The script in the docs, against a real `serve` with its real workers."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.driving import Site
from tests.texts import PARTS, STATES, reports
from tests.tiny_encoder import build_tiny_encoder

SCRIPT = Path(__file__).parents[3] / "docs" / "whole_loop.py"


@pytest.mark.slow
def test_the_script_takes_text_to_an_exported_graph(tmp_path):
    encoder = build_tiny_encoder(tmp_path / "encoder", [line["text"] for line in reports()])
    site = Site(tmp_path / "home", TRIPLELOOM_ENCODER=str(encoder))
    with site.serving() as server:
        token = site.administrators_token()
        printed = subprocess.check_output(
            [sys.executable, SCRIPT, server.address],
            env={**os.environ, "TRIPLELOOM_TOKEN": token},
            cwd=tmp_path,
            text=True,
            timeout=300,
        )
    assert "train_bag done" in printed
    assert "train_joint done" in printed
    status = json.loads(printed.splitlines()[-1])
    assert (status["settled"], status["proposals_pending"]) == (32, 0)
    assert status["accepted"] > 0
    rows = list(csv.DictReader((tmp_path / "graph.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == status["facts"] > 32
    assert all(row["head"] in PARTS and row["tail"] in STATES for row in rows)
