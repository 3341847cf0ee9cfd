"""The server never keeps a password. When it is given one, it locks a key with it for later backups."""

from typing import Any

from cryptography.hazmat.primitives import serialization as formats
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.db.models import F
from django.utils.translation import gettext as _

from world.models import BackupKey, Game
from world.sessions.current_game import games_of


def keep_key(user: Any, password: str) -> None:
    if BackupKey.objects.filter(user=user, made_for=user.password).exists() or not password:
        return
    key = Ed25519PrivateKey.generate()
    public = key.public_key().public_bytes(formats.Encoding.OpenSSH, formats.PublicFormat.OpenSSH)
    lock = formats.BestAvailableEncryption(password.encode())
    locked = key.private_bytes(formats.Encoding.PEM, formats.PrivateFormat.OpenSSH, lock)
    values = {"made_for": user.password, "public": public.decode(), "locked": locked.decode()}
    BackupKey.objects.update_or_create(user=user, defaults=values)


def unlock(locked: bytes, password: str) -> bytes | None:
    """None for a wrong password."""
    try:
        key = formats.load_ssh_private_key(locked, password.encode())
    except (ValueError, TypeError):
        return None
    return key.private_bytes(formats.Encoding.PEM, formats.PrivateFormat.OpenSSH, formats.NoEncryption())


def owners_keys() -> list[BackupKey]:
    """Of the accounts that may see all the details on this server."""
    personal = set(Game.objects.filter(players__details__isnull=False))
    current = BackupKey.objects.filter(made_for=F("user__password"), user__is_active=True)
    return [key for key in current.select_related("user") if personal <= set(games_of(key.user))]


class KeyKeeper:
    """Listed among the password validators, since Django tells only those of a new password."""

    def validate(self, password: str, user: Any = None) -> None:
        pass

    def get_help_text(self) -> str:
        return _("An owner's password also opens the server's encrypted backups.")

    def password_changed(self, password: str, user: Any = None) -> None:
        keep_key(user, password)
