"""Secrets that are long and random enough for a fast hash; a password hash costs 300 ms a try."""

import base64
import hashlib
import secrets

from django.utils.crypto import salted_hmac

# No 0 and O, 1 and I and L: codes are read aloud and typed with cold hands.
CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"


def new_code(length: int) -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(length))


def tidy_code(typed: str) -> str:
    """Letter case, spaces and dashes make no difference."""
    return "".join(filter(str.isalnum, typed)).upper()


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


def derive_code(token: str, length: int) -> str:
    number = int(salted_hmac("code", token, algorithm="sha256").hexdigest(), 16)
    return "".join(
        CODE_ALPHABET[number // len(CODE_ALPHABET) ** place % len(CODE_ALPHABET)] for place in range(length)
    )


def code_fingerprint(typed: str) -> str:
    """Keyed, because a short code could be found from a plain hash by trying them all."""
    return salted_hmac("code fingerprint", tidy_code(typed), algorithm="sha256").hexdigest()
