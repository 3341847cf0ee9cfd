"""What batches found: a file for each seed, and their sum."""

import json
import subprocess
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

LISTED = 20


def current_commit() -> str:
    """With `-dirty` if a tracked file differs from it."""
    describe = ["git", "describe", "--always", "--dirty", "--exclude=*"]
    try:
        return subprocess.check_output(describe, cwd=Path(__file__).parent, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return "an unknown commit"


@dataclass
class Outcome:
    stack: str
    # For each fault that was recovered from: the time to the next acknowledged win, the outage included.
    seconds: dict[str, list[float]] = field(default_factory=dict)
    figures: Counter[str] = field(default_factory=Counter)
    violations: list[str] = field(default_factory=list)

    @property
    def faults(self) -> Counter[str]:
        return +Counter({name: len(took) for name, took in self.seconds.items()})

    def describe(self) -> Iterator[str]:
        yield f"{self.stack}: {self.faults.total()} faults, {len(self.violations)} violations"
        for name in sorted(self.faults):
            took = self.seconds[name]
            yield f"  {name}: {len(took)}, next win after {median(took):.1f} s, at worst {max(took):.1f} s"
        yield "  " + ", ".join(f"{name}: {count}" for name, count in sorted(self.figures.items()))
        yield from (f"  VIOLATION {violation}" for violation in self.violations[:LISTED])


class Results:
    """A seed that is run again replaces its file, so nothing counts twice."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def has(self, seed: int) -> bool:
        return self._path(seed).exists()

    def save(self, seed: int, commit: str, outcomes: Iterable[Outcome]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self._path(seed).with_suffix(".draft")
        draft.write_text(json.dumps({"commit": commit, "stacks": [vars(one) for one in outcomes]}) + "\n")
        draft.replace(self._path(seed))

    def total(self) -> list[Outcome]:
        totals: dict[str, Outcome] = {}
        for name, batch in self._batches().items():
            for saved in batch["stacks"]:
                total = totals.setdefault(saved["stack"], Outcome(saved["stack"]))
                for fault, took in saved["seconds"].items():
                    total.seconds.setdefault(fault, []).extend(took)
                total.figures.update(saved["figures"])
                total.violations += [f"{name}: {violation}" for violation in saved["violations"]]
        return list(totals.values())

    def faults(self) -> int:
        return sum(outcome.faults.total() for outcome in self.total())

    def listing(self) -> Iterator[str]:
        for name, batch in self._batches().items():
            faults = sum(len(took) for saved in batch["stacks"] for took in saved["seconds"].values())
            violations = sum(len(saved["violations"]) for saved in batch["stacks"])
            yield f"{name}, on {batch['commit']}: {faults} faults, {violations} violations"

    def _batches(self) -> dict[str, Any]:
        return {path.stem: json.loads(path.read_text()) for path in sorted(self.folder.glob("seed-*.json"))}

    def _path(self, seed: int) -> Path:
        return self.folder / f"seed-{seed}.json"
