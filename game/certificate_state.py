"""What this process knows of the certificate that it serves, for the console and /healthz."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from django.utils import timezone

# For a game that has no end.
SOON = timedelta(days=2)


@dataclass
class CertificateState:
    # Empty if this process serves no HTTPS.
    kind: Literal["", "public", "own", "local"] = ""
    ends_at: datetime | None = None
    # Why the last renewal failed, with the cure.
    problem: str = ""

    def ends_too_soon(self, event_ends_at: datetime | None) -> bool:
        """Whether it will end before the event does, and is not being renewed."""
        is_stuck = self.kind == "own" or bool(self.problem)
        needed_until = max(filter(None, (event_ends_at, timezone.now() + SOON)))
        return is_stuck and self.ends_at is not None and self.ends_at < needed_until


served = CertificateState()
