"""The VAPID token for each push service, and the contact that it names."""

import hashlib
from datetime import timedelta
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings
from django.utils import timezone

from game.push import keys
from game.push.models import Token
from world.access import network

# Apple asks for at most one new token an hour.
REUSED_FOR = keys.TOKEN_LIFETIME / 2
# Another process's clock may be a little ahead. A token from further ahead would expire too late.
CLOCK_SLACK = timedelta(hours=1)
# Apple refuses a contact that is not on a public domain. This one is reserved, so it is nobody's mailbox.
NO_CONTACT = "mailto:zonekeeper@example.com"
PRIVATE_ENDINGS = (
    *(".local", ".localhost", ".localdomain", ".lan", ".home", ".corp", ".internal", ".intranet"),
    *(".private", ".arpa", ".test", ".example", ".invalid", ".fritz.box"),
)


def contact() -> str:
    if given := settings.PUSH_CONTACT.strip():
        return f"mailto:{given}" if "@" in given and ":" not in given else given
    host = (urlsplit(settings.PUBLIC_URL).hostname or "").rstrip(".")
    is_public = "." in host and not network.parse(host) and not f".{host}".endswith(PRIVATE_ENDINGS)
    return f"https://{host}" if is_public else NO_CONTACT


def authorization(key: ec.EllipticCurvePrivateKey, audience: str) -> str:
    """Kept in the database, so that all processes share one, and a restart signs none."""
    now, sender = timezone.now(), contact()
    Token.objects.exclude(signed_at__range=(now - REUSED_FOR, now + CLOCK_SLACK)).delete()
    fingerprint = hashlib.sha256(f"{keys.public_key(key)} {audience} {sender}".encode()).hexdigest()
    # It is sent only if no process has stored one.
    spare = {"header": keys.authorization(key, audience=audience, contact=sender), "signed_at": now}
    return Token.objects.get_or_create(fingerprint=fingerprint, defaults=spare)[0].header
