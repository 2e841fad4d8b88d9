"""Inference speed, from text to triples."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import torch

from extraction.model_folder import best_device

Extract = Callable[[Sequence[str]], object]


class Speed(NamedTuple):
    passages_per_second: float
    gpu_megabytes: float  # the peak beyond the weights; 0 on a CPU


def speeds(models: Mapping[str, Extract], texts: Sequence[str]) -> dict[str, Speed]:
    """Each reads half of the texts in turn, there and back, so that a drift hits all alike."""
    seconds, peaks = dict.fromkeys(models, 0.0), dict.fromkeys(models, 0.0)
    for extract in models.values():
        extract(texts[:2])
    for half, names in ((texts[::2], list(models)), (texts[1::2], list(models)[::-1])):
        for name in names:
            took, peak = _measure(models[name], half)
            seconds[name] += took
            peaks[name] = max(peaks[name], peak)
    return {name: Speed(len(texts) / seconds[name], peaks[name]) for name in models}


def _measure(extract: Extract, texts: Sequence[str]) -> tuple[float, float]:
    on_gpu = best_device().type == "cuda"
    if on_gpu:
        torch.cuda.reset_peak_memory_stats()
    held = torch.cuda.memory_allocated() if on_gpu else 0
    started = time.perf_counter()
    extract(texts)  # it returns Python values, so the GPU has finished
    took = time.perf_counter() - started
    return took, (torch.cuda.max_memory_allocated() - held) / 2**20 if on_gpu else 0
