"""The server's VAPID key (RFC 8292), and the checks of a browser's keys (RFC 8291)."""

import base64
import json
from datetime import timedelta

from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature
from django.conf import settings
from django.utils import timezone

from game.environment import PUSH_KEY_FILE, write_once

# Services allow 24 hours, by their own clocks.
TOKEN_LIFETIME = timedelta(hours=12)


def private_key() -> ec.EllipticCurvePrivateKey:
    path = settings.DATA_DIR / PUSH_KEY_FILE
    if not path.exists():
        pem = ec.generate_private_key(ec.SECP256R1()).private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        write_once(path, pem)
    key = serialization.load_pem_private_key(path.read_bytes(), None)
    if not isinstance(key, ec.EllipticCurvePrivateKey):
        raise ValueError(f"{path} does not hold an elliptic-curve key.")
    return key


def public_key(key: ec.EllipticCurvePrivateKey) -> str:
    point = serialization.PublicFormat.UncompressedPoint
    return _encode(key.public_key().public_bytes(serialization.Encoding.X962, point))


def authorization(key: ec.EllipticCurvePrivateKey, *, audience: str, contact: str) -> str:
    claims = {"aud": audience, "sub": contact, "exp": int((timezone.now() + TOKEN_LIFETIME).timestamp())}
    signed = ".".join(_encode(json.dumps(part).encode()) for part in ({"typ": "JWT", "alg": "ES256"}, claims))
    r, s = decode_dss_signature(key.sign(signed.encode(), ec.ECDSA(hashes.SHA256())))
    return f"vapid t={signed}.{_encode(r.to_bytes(32) + s.to_bytes(32))}, k={public_key(key)}"


def checked_point(text: str) -> str:
    point = _decode(text, 65)
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
    except ValueError:
        raise ValueError("must be an uncompressed point on the curve P-256") from None
    return _encode(point)


def checked_secret(text: str) -> str:
    return _encode(_decode(text, 16))


def _encode(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def _decode(text: str, length: int) -> bytes:
    try:
        raw = base64.b64decode(text + "=" * (-len(text) % 4), altchars=b"-_", validate=True)
    except ValueError:
        raw = b""
    if len(raw) != length:
        raise ValueError(f"must be {length} bytes in base64url")
    return raw
