"""Secrets that are long and random enough for a fast hash; a password hash costs 300 ms a try."""

import base64
import hashlib
import secrets

from django.utils.crypto import salted_hmac


def new_token() -> str:
    return secrets.token_hex(24)


def new_marker_id() -> str:
    return secrets.token_hex(8)


def fingerprint(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def derive_token(purpose: str, salt: str) -> str:
    """A token that the server can show again, but that a copy of the database does not give away."""
    digest = salted_hmac(purpose, salt, algorithm="sha256").digest()
    return base64.b32encode(digest[:20]).decode().lower()
