"""The server's clock, which libfaketime makes jump. The harness's own times are `time.time()`."""

import time
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path

# How long a process may go on with the old time.
LAG_SECONDS = 2


def find_library() -> Path:
    """PyPI's build, since Python's `time.sleep` raises under Debian 12's."""
    spec = find_spec("libfaketime")
    if not (spec and spec.origin):
        raise SystemExit("This needs libfaketime: pip install libfaketime")
    return next(Path(spec.origin).parent.rglob("libfaketime.so.1"))


class Clock:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "faketime"
        # From when the server was how far ahead.
        self._offsets: list[tuple[float, int]] = []
        self.env = {
            "LD_PRELOAD": str(find_library()),
            "FAKETIME_TIMESTAMP_FILE": str(self._file),
            "FAKETIME_CACHE_DURATION": "1",
            # As when a real clock is set.
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            # With that fix, Python's threads wait for each other without end.
            "FAKETIME_FORCE_MONOTONIC_FIX": "0",
        }
        self._set(0)

    @property
    def ahead(self) -> int:
        return self._offsets[-1][1]

    def jump(self, seconds: int) -> None:
        self._set(self.ahead + seconds)
        time.sleep(LAG_SECONDS)

    def when(self, shown: str) -> float:
        """When the server's clock first showed that time."""
        ends = [*(since for since, _ahead in self._offsets[1:]), time.time()]
        for (since, ahead), until in zip(self._offsets, ends, strict=True):
            if since <= (moment := datetime.fromisoformat(shown).timestamp() - ahead) <= until + LAG_SECONDS:
                return moment
        raise AssertionError(f"The server's clock never showed {shown}")

    def _set(self, ahead: int) -> None:
        self._offsets.append((time.time(), ahead))
        draft = self._file.with_suffix(".draft")
        draft.write_text(f"{ahead:+}\n")
        draft.replace(self._file)
