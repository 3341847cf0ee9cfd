"""What the server presents in a TLS handshake: the GM's own certificate or the local one."""

import logging
import time
from pathlib import Path
from typing import Protocol

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from django.core.management import CommandError
from OpenSSL import SSL

from game.certificate_state import served
from game.https import authority, leaf
from world.access import network

logger = logging.getLogger(__name__)
RECHECK_SECONDS = 5


class Certificate(Protocol):
    def context(self) -> SSL.Context: ...


class OwnCertificate:
    def __init__(self, certificate_file: Path, key_file: Path) -> None:
        try:
            certificate = x509.load_pem_x509_certificates(_read(certificate_file))[0]
        except ValueError as error:
            raise CommandError(f"{certificate_file} is not a certificate in PEM format.") from error
        try:
            key = load_pem_private_key(_read(key_file), None)
        except TypeError as error:
            raise CommandError(f"{key_file} has a passphrase. Give a key without one.") from error
        except (ValueError, UnsupportedAlgorithm) as error:
            raise CommandError(f"{key_file} is not a private key in PEM format.") from error
        if key.public_key() != certificate.public_key():
            raise CommandError(f"{key_file} is not the key of the first certificate in {certificate_file}.")
        if not authority.is_valid(certificate):
            start, end = certificate.not_valid_before_utc, certificate.not_valid_after_utc
            raise CommandError(f"{certificate_file} is valid only from {start:%Y-%m-%d} to {end:%Y-%m-%d}.")
        try:
            self._context = tls_context(certificate_file, key_file)
        except SSL.Error as error:
            raise CommandError(f"{certificate_file} cannot be used: {error}") from error
        served.kind, served.ends_at = "own", certificate.not_valid_after_utc

    def context(self) -> SSL.Context:
        return self._context


class LocalCertificate:
    """Follows the laptop from one network to another, with no restart."""

    def __init__(self, host: str) -> None:
        address = network.parse(host)
        if address and host not in network.EVERY_INTERFACE and not network.is_local(address):
            raise CommandError(
                f"{host} is not a local address, so it needs --public, or your own --cert and --key."
            )
        self.authority = authority.load()
        self._content, served.kind = b"", "local"
        self._refresh()

    def context(self) -> SSL.Context:
        if time.monotonic() - self._checked >= RECHECK_SECONDS:
            try:
                self._refresh()
            except (OSError, SSL.Error) as error:
                logger.warning("The certificate could not be renewed: %s", error)
        return self._context

    def _refresh(self) -> None:
        self._checked = time.monotonic()
        path = leaf.ensure(self.authority)
        if (content := path.read_bytes()) != self._content:
            self._context, self._content = tls_context(path, path), content


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise CommandError(f"{path} cannot be read: {error.strerror}.") from error


def tls_context(certificate_file: Path, key_file: Path) -> SSL.Context:
    context = SSL.Context(SSL.TLS_SERVER_METHOD)
    context.set_min_proto_version(SSL.TLS1_2_VERSION)
    context.set_cipher_list(b"ECDHE+AESGCM:ECDHE+CHACHA20")
    context.use_certificate_chain_file(str(certificate_file))
    context.use_privatekey_file(str(key_file))
    return context
