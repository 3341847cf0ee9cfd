"""Keeps the answers to writes, so that a repeated request gets the first answer and changes nothing."""

import base64
import hmac
import json
import zlib
from datetime import timedelta
from typing import Any

from cryptography.fernet import Fernet
from django.db import IntegrityError
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from world.db import bulk
from world.db.compiled import compiled
from world.db.transactions import write_transaction
from world.models import Receipt

KEPT_FOR = timedelta(days=7)
PURGED_AT_ONCE = 500
KEPT_HEADERS = ("Content-Type", "Location")
REPLAY_HEADER = "Idempotent-Replayed"
NO_GAME = 0
# What is left of a receipt when positions are erased. Its key still cannot act again.
ERASED = {"answer": "erased", "request": ""}


class Stub:
    """One caller's key, which alone finds and opens its receipt."""

    def __init__(self, caller: str, key: str, request: bytes = b"") -> None:
        self._secret = salted_hmac("receipt", json.dumps([caller, key]), algorithm="sha256").digest()
        self.id = self._derive(b"id").hex()
        self.request = self._derive(b"request " + request).hex()

    def find(self) -> Receipt | None:
        return next((one for one in _with_id(self.id) if timezone.now() - one.at < KEPT_FOR), None)

    def keep(self, response: HttpResponse, note: str = "", game_id: int = NO_GAME) -> None:
        headers = {name: response[name] for name in KEPT_HEADERS if name in response}
        plain = json.dumps([response.status_code, headers, note]).encode() + b"\n" + response.content
        answer = self._cipher().encrypt(zlib.compress(plain)).decode()
        row: dict[str, Any] = {"id": self.id, "request": self.request, "answer": answer, "at": timezone.now()}
        bulk.replace_all(Receipt, {name: [value] for name, value in (row | {"game_id": game_id}).items()})

    def replay(self, receipt: Receipt) -> tuple[HttpResponse, str]:
        """What `keep` was given."""
        head, _break, content = zlib.decompress(self._cipher().decrypt(receipt.answer)).partition(b"\n")
        status, headers, note = json.loads(head)
        return HttpResponse(content, status=status, headers=headers | {REPLAY_HEADER: "true"}), note

    def reserve(self) -> bool:
        """For work that one transaction cannot span. False if the key is taken."""
        now = timezone.now()
        try:
            with write_transaction():
                Receipt.objects.filter(pk=self.id, at__lte=now - KEPT_FOR).delete()
                Receipt.objects.create(id=self.id, request=self.request, at=now, game_id=NO_GAME)
        except IntegrityError:
            return False
        return True

    def give_up(self) -> None:
        with write_transaction():
            Receipt.objects.filter(pk=self.id, answer="").delete()

    def _derive(self, purpose: bytes) -> bytes:
        return hmac.digest(self._secret, purpose, "sha256")

    def _cipher(self) -> Fernet:
        return Fernet(base64.urlsafe_b64encode(self._derive(b"cipher")))


def is_erased(receipt: Receipt) -> bool:
    return receipt.answer == ERASED["answer"]


def telling_of(game_id: int) -> QuerySet[Receipt]:
    """Those whose answers may hold positions in this game."""
    return Receipt.objects.filter(Q(game_id=game_id) | Q(game_id=None)).exclude(answer=ERASED["answer"])


def purge() -> None:
    old = Receipt.objects.filter(at__lte=timezone.now() - KEPT_FOR)
    while ids := list(old.values_list("pk", flat=True)[:PURGED_AT_ONCE]):
        with write_transaction():
            old.filter(pk__in=ids).delete()


@compiled
def _with_id(receipt_id: str) -> QuerySet[Receipt]:
    return Receipt.objects.filter(pk=receipt_id)
