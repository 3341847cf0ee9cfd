"""A certificate that every phone trusts, from an ACME authority, and kept renewed."""

import json
import logging
import threading
import time
from contextlib import suppress
from datetime import datetime, timedelta
from hashlib import sha256

from cryptography import x509
from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone
from OpenSSL import SSL

from game.certificate_state import served
from game.environment import write_once
from game.https import authority
from game.https.contexts import tls_context
from game.https.ordering import OrderFailed, order
from world.db.whole_files import write_whole

logger = logging.getLogger(__name__)

# Let's Encrypt allows five failed checks of one name in an hour. One is left for a GM who tries another tool.
FAILURES_AN_HOUR = 4
HOUR = timedelta(hours=1)
# The waits after a failed renewal, which double: if the authority refused, and if it was not reached.
AFTER_REFUSAL, AFTER_SILENCE, LONGEST_WAIT = timedelta(minutes=15), timedelta(minutes=1), timedelta(hours=6)
LONGEST_NAP_SECONDS = 60


class PublicCertificate:
    def __init__(self, name: str) -> None:
        self.name, self.terms = name, ""
        # Apart for each authority and name, so that a change of either gets a new certificate.
        stem = f"public-{sha256(f'{settings.ACME_URL} {name}'.encode()).hexdigest()[:16]}"
        self._file, self._failures_file = (authority.folder() / f"{stem}.{end}" for end in ("pem", "json"))
        self._context: SSL.Context | None = None
        self._renew_at, self._failed = timezone.now(), 0
        served.kind = "public"
        with suppress(OSError, ValueError, SSL.Error):
            self._load()

    def context(self) -> SSL.Context:
        assert self._context, "Call `ensure` first."
        return self._context

    def ensure(self) -> None:
        """A stored certificate serves at once, whatever the authority is doing."""
        if served.ends_at is None or served.ends_at <= timezone.now():
            try:
                self._order()
            except OrderFailed as error:
                raise CommandError(f"There is no certificate yet. {error}") from error
        threading.Thread(target=self._keep_renewed, name="certificate", daemon=True).start()

    def renew_if_due(self) -> None:
        """Open sockets keep the handshake that they have made, so none is dropped."""
        if timezone.now() < self._renew_at:
            return
        try:
            self._order()
        except OrderFailed as error:
            wait = min(
                (AFTER_REFUSAL if error.counts else AFTER_SILENCE) * 2 ** min(self._failed, 10), LONGEST_WAIT
            )
            self._renew_at = max(filter(None, (timezone.now() + wait, error.not_before)))
            self._failed, served.problem = self._failed + 1, str(error)
            logger.warning("The certificate could not be renewed. %s", error)

    def _keep_renewed(self) -> None:
        while True:
            try:
                self.renew_if_due()
            except Exception:
                logger.exception("The certificate could not be renewed")
                self._renew_at = timezone.now() + AFTER_REFUSAL
            time.sleep(min(max((self._renew_at - timezone.now()).total_seconds(), 1), LONGEST_NAP_SECONDS))

    def _order(self) -> None:
        failures, not_before, last_problem = self._read_failures()
        if len(failures) >= FAILURES_AN_HOUR:
            not_before = max(not_before, failures[-FAILURES_AN_HOUR] + HOUR)
        if not_before > timezone.now():
            waiting = f"To keep to the authority's rate limits, the next try is at {not_before:%H:%M} UTC."
            raise OrderFailed(f"{last_problem} {waiting}", counts=False, not_before=not_before)
        is_first = not self._file.exists()
        try:
            issued = order(self.name, authority.folder() / "acme-account.pem")
        except OrderFailed as error:
            if error.counts:
                self._write_failures([*failures, timezone.now()], error.not_before or not_before, str(error))
            raise
        try:
            (write_once if is_first else write_whole)(self._file, issued.pem)
        except OSError as error:
            raise OrderFailed(
                f"The certificate cannot be stored: make room on the disk ({error})."
            ) from error
        self._load()
        self.terms, self._failed, served.problem = issued.terms if is_first else "", 0, ""

    def _load(self) -> None:
        leaf = x509.load_pem_x509_certificates(self._file.read_bytes())[0]
        self._context = tls_context(self._file, self._file)
        start, served.ends_at = leaf.not_valid_before_utc, leaf.not_valid_after_utc
        # Half way, so that even a certificate of 160 hours outlasts a weekend with the authority down.
        self._renew_at = start + (served.ends_at - start) / 2

    def _read_failures(self) -> tuple[list[datetime], datetime, str]:
        """Kept on disk, since a supervisor restarts a server that fails."""
        now = timezone.now()
        try:
            times, not_before, problem = json.loads(self._failures_file.read_bytes())
        except (OSError, ValueError):
            return [], now, ""
        recent = [at for at in map(datetime.fromisoformat, times) if now - at < HOUR]
        return recent, datetime.fromisoformat(not_before), problem

    def _write_failures(self, times: list[datetime], not_before: datetime, problem: str) -> None:
        with suppress(OSError):
            kept = [[at.isoformat() for at in times], not_before.isoformat(), problem]
            write_whole(self._failures_file, json.dumps(kept).encode())
