"""Waves, and codes that a phone can check with no signal. `lives/codes.js` is the codes' twin."""

import hashlib
from datetime import datetime, timedelta

from world.access.tokens import CODE_ALPHABET


def next_wave(ready_at: datetime, wave_seconds: int, offset_seconds: float) -> datetime:
    """Waves come at the multiples of their length since 1970, plus the offset."""
    if not wave_seconds:
        return ready_at
    epoch = datetime.fromtimestamp(offset_seconds, ready_at.tzinfo)
    return ready_at + (epoch - ready_at) % timedelta(seconds=wave_seconds)


def check_character(text: str) -> str:
    """Any one wrong character changes it, and so do two that are swapped."""
    total = sum(place * CODE_ALPHABET.index(one) for place, one in enumerate(text, 2))
    return CODE_ALPHABET[-total % len(CODE_ALPHABET)]


def receipt_for(wound_code: str, medic_key: str) -> str:
    """What a medic's PDA shows once it has treated that wound."""
    digest = hashlib.sha256(f"{medic_key} {wound_code}".encode()).digest()
    text = "".join(CODE_ALPHABET[byte % len(CODE_ALPHABET)] for byte in digest[:4])
    return text + check_character(wound_code + text)
