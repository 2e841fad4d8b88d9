"""Trains the baseline in plain fp32 until validation stops improving. It resumes after a stop."""

import random
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import torch

from benchmarks.joint.gplinker import GPLinker
from extraction import scoring
from extraction.joint.encoder import Encoder
from extraction.joint.windows import windows
from extraction.types import Example, Schema

BATCH_SIZE = 4
ENCODER_RATE, POINTER_RATE = 5e-5, 1e-3
WARM_UP_STEPS = 30
CHECKS_PER_EPOCH = 2
PATIENCE = 2  # checks without a new best; each also halves the rates
RECIPE = BATCH_SIZE, ENCODER_RATE, POINTER_RATE, WARM_UP_STEPS, CHECKS_PER_EPOCH
_LOWEST_THRESHOLD = 0.1


class Check(NamedTuple):
    f1: float
    threshold: float
    cpu_seconds: float  # of all training up to here


def trained(
    examples: Sequence[Example],
    validation: Sequence[Example],
    schema: Schema,
    encoder: str,
    folder: Path,
    device: torch.device,
) -> tuple[GPLinker, list[Check]]:
    """The weights of the best check, and every check."""
    torch.manual_seed(0)
    model = GPLinker(Encoder.pretrained(encoder, None), schema).to(device)
    groups = [
        {"params": model.encoder.parameters(), "lr": ENCODER_RATE},
        {"params": model.pointers.parameters(), "lr": POINTER_RATE},
    ]
    optimizer = torch.optim.AdamW(groups, fused=True)
    checks: list[Check] = []
    if (folder / "last.pt").exists():
        weights, moments, rows = torch.load(folder / "last.pt", device)
        model.load_state_dict(weights)
        optimizer.load_state_dict(moments)
        checks = [Check(*row) for row in rows]

    cuts = [w.cut(e) for e in examples for w in windows(e.text, model.encoder.capacity)]
    for batches in islice(_stretches(cuts), len(checks), None):
        if _since_best(checks) >= PATIENCE:
            break
        started = time.process_time() - (checks[-1].cpu_seconds if checks else 0)
        torch.manual_seed(len(checks))
        _train_on(batches, model, optimizer, checks)
        found = model.extract([example.text for example in validation], _LOWEST_THRESHOLD)
        threshold = scoring.best_threshold(validation, found, 0.5)
        f1 = scoring.score(validation, scoring.at_least(found, threshold)).f1
        checks.append(Check(f1, threshold, time.process_time() - started))
        print(f"GPLinker, epoch {len(checks) / CHECKS_PER_EPOCH}: {checks[-1]}", file=sys.stderr)
        if not _since_best(checks):
            _save(model.state_dict(), folder / "best.pt")
        state = model.state_dict(), optimizer.state_dict(), [tuple(check) for check in checks]
        _save(state, folder / "last.pt")

    model.load_state_dict(torch.load(folder / "best.pt", device))
    model.threshold = best(checks).threshold
    return model, checks


def _stretches(examples: Sequence[Example]) -> Iterator[list[list[Example]]]:
    """The batches between one check and the next."""
    for epoch in count():
        shuffler = random.Random(epoch)
        order = sorted(examples, key=lambda e: len(e.text) * shuffler.uniform(0.97, 1.03))
        batches = [order[at : at + BATCH_SIZE] for at in range(0, len(order), BATCH_SIZE)]
        shuffler.shuffle(batches)
        yield from (batches[part::CHECKS_PER_EPOCH] for part in range(CHECKS_PER_EPOCH))


def _train_on(
    batches: list[list[Example]],
    model: GPLinker,
    optimizer: torch.optim.Optimizer,
    checks: list[Check],
) -> None:
    misses = sum(_since_best(checks[: n + 1]) > 0 for n in range(len(checks)))
    model.train()
    for step, batch in enumerate(batches, 1):
        share = 0.5**misses if checks else min(1, step / WARM_UP_STEPS)
        for group, rate in zip(optimizer.param_groups, (ENCODER_RATE, POINTER_RATE), strict=True):
            group["lr"] = rate * share
        torch.autograd.backward(model.loss(batch))
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()


def best(checks: Sequence[Check]) -> Check:
    return max(checks, key=lambda check: check.f1)


def _since_best(checks: list[Check]) -> int:
    return len(checks) - 1 - checks.index(best(checks)) if checks else 0


def _save(state: object, path: Path) -> None:
    """Whole or not at all, so that a stop at any moment can be resumed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(state, path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)
