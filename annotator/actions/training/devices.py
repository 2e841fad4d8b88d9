"""A model worker's share of its machine: its GPU, that GPU's memory, and its cores."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from annotator.actions.locks import site_lock
from annotator.actions.training import archives
from annotator.actions.turns import others_are_writing
from annotator.models import Worker
from extraction.types import Progress


def describe() -> str:
    if not torch.cuda.is_available():
        return Worker.CPU
    gpu = torch.cuda.get_device_properties(0)
    return f"{gpu.name}, {gpu.total_memory / 2**30:.0f} GB"


@contextmanager
def turn_to_train(progress: Progress) -> Iterator[None]:
    """Waits while another worker, or a command, trains on the same GPU."""
    if not torch.cuda.is_available():
        yield
        return
    gpu = torch.cuda.get_device_properties(0)
    with site_lock(f"gpu-{gpu.uuid}", lambda: progress("waiting", 0)):
        try:
            yield
        finally:
            give_memory_back()


@contextmanager
def leaving_a_core() -> Iterator[None]:
    """While people are saving. With none idle, each statement of theirs waits for a time slice."""
    usual = torch.get_num_threads()
    torch.set_num_threads(max(1, usual - others_are_writing()))
    try:
        yield
    finally:
        torch.set_num_threads(usual)


def give_memory_back() -> None:
    """torch keeps what it has freed for itself, where no other process can use it."""
    if torch.cuda.is_available():
        archives.unload()
        gc.collect()
        torch.cuda.empty_cache()
