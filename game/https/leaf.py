"""The server's certificate from the local authority, kept in step with the machine's addresses."""

import re
import socket
from datetime import timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import InvalidSignature

from game.environment import write_once
from game.https import authority
from world.access import network
from world.db.whole_files import write_whole

# iOS refuses more than 825 days.
LIFETIME = timedelta(days=397)
RENEW_WITHIN = timedelta(days=30)


def ensure(issuer: authority.Pair) -> Path:
    """The file with the key and the certificate, reissued if it no longer fits."""
    path = authority.folder() / "server.pem"
    names = _names()
    if not _fits(path, issuer, names):
        content = authority.issue(issuer, names, LIFETIME).pem()
        # On a full disk the old one stays. Either way, only the owner may read the key.
        (write_whole if path.exists() else write_once)(path, content)
    return path


def _names() -> list[x509.GeneralName]:
    # One name outside the authority's constraints would spoil the whole certificate.
    machine = socket.gethostname().partition(".")[0].lower()
    domains = ["localhost"]
    if re.fullmatch(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?", machine):
        domains.append(f"{machine}.local")
    addresses = [ip_address("127.0.0.1"), ip_address("::1"), *network.lan_addresses()]
    return [*map(x509.DNSName, domains), *map(x509.IPAddress, addresses)]


def _fits(path: Path, issuer: authority.Pair, names: list[x509.GeneralName]) -> bool:
    try:
        certificate = authority.Pair.read(path).certificate
        certificate.verify_directly_issued_by(issuer.certificate)
        present = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, ValueError, TypeError, InvalidSignature, x509.ExtensionNotFound):
        return False
    return set(present) == set(names) and authority.is_valid(certificate, RENEW_WITHIN)
