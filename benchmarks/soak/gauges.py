"""What is measured of the server, and whether it stayed flat."""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median

import psutil

from benchmarks.faults.link import Link
from benchmarks.field import percentile

Sample = dict[str, float]

# By how much the last quarter's median may exceed the second's. The first quarter warms up.
ALLOWED_GROWTH = {
    "memory MB": 0.05,
    "open files": 0.05,
    "threads": 0.1,
    "WAL MB": 0.1,
    "CPU %": 0.25,
    "p50 ms": 0.5,
    "p95 ms": 0.5,
}


class Gauges:
    def __init__(self, pids: list[int], links: list[Link], sizes: Callable[[], Sample]) -> None:
        self._roots, self._links, self._sizes = [psutil.Process(pid) for pid in pids], links, sizes
        self._cpu_seconds, self._read_at = self._totals()["CPU seconds"], time.monotonic()
        psutil.cpu_percent()

    def read(self) -> Sample:
        """Rates and latencies are those since the last reading."""
        totals, now = self._totals(), time.monotonic()
        cpu_seconds = totals.pop("CPU seconds")
        sample = totals | {"CPU %": 100 * (cpu_seconds - self._cpu_seconds) / (now - self._read_at)}
        self._cpu_seconds, self._read_at = cpu_seconds, now
        took = [link.seconds.popleft() for link in self._links for _ in range(len(link.seconds))]
        for share in (0.5, 0.95):
            sample[f"p{share * 100:.0f} ms"] = 1000 * percentile(took or [0], share)
        return sample | {"requests": len(took), **self._sizes(), "machine %": psutil.cpu_percent()}

    def _totals(self) -> Sample:
        totals = dict.fromkeys(["memory MB", "of ours", "open files", "threads", "CPU seconds"], 0.0)
        for process in (one for root in self._roots for one in (root, *root.children(recursive=True))):
            with contextlib.suppress(psutil.NoSuchProcess):
                # Pages that PostgreSQL's processes share count once.
                memory = process.memory_full_info().pss / 1e6
                totals["memory MB"] += memory
                totals["of ours"] += memory if self._roots[0] in (process, process.parent()) else 0
                totals["open files"] += process.num_fds()
                totals["threads"] += process.num_threads()
                # Its own, and that of its children who have ended.
                totals["CPU seconds"] += sum(process.cpu_times()[:4])
        return totals


@dataclass
class Trend:
    name: str
    early: float
    late: float

    @property
    def is_flat(self) -> bool:
        return self.late <= self.early * (1 + ALLOWED_GROWTH[self.name])

    def __str__(self) -> str:
        verdict = "flat" if self.is_flat else "GREW"
        allowed = ALLOWED_GROWTH[self.name]
        return f"{self.name}: {verdict}, {self.early:.1f} to {self.late:.1f} ({allowed:.0%} more is allowed)"


def trends(samples: Sequence[Sample]) -> Iterator[Trend]:
    quarter = len(samples) // 4
    for name in ALLOWED_GROWTH:
        values = [sample[name] for sample in samples]
        yield Trend(name, median(values[quarter : 2 * quarter]), median(values[-quarter:]))
