"""What the benchmarks of pages share."""

import statistics
from collections.abc import Sequence

import psutil

from benchmarks.driving import Server

# A moment counts as visible once the frame after it has been painted.
PAINTED = """
  const painted = (ready) => new Promise((done) => requestAnimationFrame(function frame() {
    if (!ready()) return requestAnimationFrame(frame);
    const channel = new MessageChannel();
    channel.port1.onmessage = () => done(performance.now());
    channel.port2.postMessage(0);
  }));
"""


def wait_until_idle(server: Server) -> None:
    """The model worker spends its first seconds importing torch."""
    workers = psutil.Process(server.pid).children()
    while any(worker.cpu_percent(interval=1) > 5 for worker in workers):
        pass


def spread(times: Sequence[float]) -> str:
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return f"{statistics.median(times):.1f} ms median, {slow:.0f} at the 95th percentile"
