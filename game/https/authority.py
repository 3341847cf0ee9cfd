"""The local certificate authority. Phones trust it, so it can vouch for nothing on the internet."""

import secrets
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone

from game.environment import write_once
from world.access.network import LOCAL_NETWORKS
from world.db.whole_files import write_whole

LOCAL_DOMAINS = ("localhost", "local")
LIFETIME = timedelta(days=3650)
# For phones whose clocks are behind.
BACKDATED = timedelta(days=2)


@dataclass(frozen=True)
class Pair:
    """Kept in one file, so that a crash cannot leave a key with another's certificate."""

    key: ec.EllipticCurvePrivateKey
    certificate: x509.Certificate
    # Those above it, up to the root.
    chain: tuple[x509.Certificate, ...] = ()

    @classmethod
    def read(cls, path: Path) -> "Pair":
        content = path.read_bytes()
        key = serialization.load_pem_private_key(content, None)
        certificate, *chain = x509.load_pem_x509_certificates(content)
        if not isinstance(key, ec.EllipticCurvePrivateKey) or key.public_key() != certificate.public_key():
            raise ValueError("The key is not the certificate's.")
        return cls(key, certificate, tuple(chain))

    def pem(self) -> bytes:
        certificates = (self.certificate, *self.chain)
        return key_pem(self.key) + b"".join(
            one.public_bytes(serialization.Encoding.PEM) for one in certificates
        )

    @property
    def root(self) -> x509.Certificate:
        """What phones trust. An authority that an earlier version made is its own root."""
        return (self.certificate, *self.chain)[-1]

    @property
    def name(self) -> str:
        return str(self.root.subject.get_attributes_for_oid(NameOID.COMMON_NAME)[0].value)

    @property
    def fingerprint(self) -> str:
        return self.root.fingerprint(hashes.SHA256()).hex(" ").upper()


def folder() -> Path:
    path = settings.DATA_DIR / "https"
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def load() -> Pair:
    """Made on first use. Never replaced unasked, since every phone would have to trust a new one."""
    path = folder() / "authority.pem"
    if not path.exists():
        write_once(path, _create().pem())
    advice = "Delete it to get a new one, which every phone must then trust afresh."
    try:
        authority = Pair.read(path)
    except (ValueError, TypeError) as error:
        raise CommandError(f"The certificate authority in {path} is damaged. {advice}") from error
    if not is_valid(authority.certificate):
        raise CommandError(
            f"The certificate authority in {path} is not valid today. "
            f"Check this machine's clock first. {advice}"
        )
    public = folder() / "authority.crt"
    content = authority.root.public_bytes(serialization.Encoding.PEM)
    if not public.exists() or public.read_bytes() != content:
        write_whole(public, content)
    return authority


def is_valid(certificate: x509.Certificate, spare: timedelta = timedelta()) -> bool:
    return certificate.not_valid_before_utc <= timezone.now() < certificate.not_valid_after_utc - spare


def issue(authority: Pair, names: list[x509.GeneralName], lifetime: timedelta) -> Pair:
    key = ec.generate_private_key(ec.SECP256R1())
    issuer = x509.AuthorityKeyIdentifier.from_issuer_public_key(authority.key.public_key())
    certificate = (
        _draft("Zonekeeper server", key, lifetime, path_length=None)
        .issuer_name(authority.certificate.subject)
        .add_extension(issuer, critical=False)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .sign(authority.key, hashes.SHA256())
    )
    return Pair(key, certificate, (authority.certificate,) if authority.chain else ())


def _create() -> Pair:
    """Older Android and Chrome ignore a root's limits on names, and keep an intermediate's.

    So the root signs one limited intermediate, and its own key is never written down.
    """
    root_key, key = (ec.generate_private_key(ec.SECP256R1()) for _each in range(2))
    # A phone may hold the authorities of several game masters.
    name = f"Zonekeeper {secrets.token_hex(3).upper()}"
    permitted = [*map(x509.DNSName, LOCAL_DOMAINS), *map(x509.IPAddress, LOCAL_NETWORKS)]
    issuer = x509.AuthorityKeyIdentifier.from_issuer_public_key(root_key.public_key())
    root, signer = (
        draft.issuer_name(_named(name))
        .add_extension(issuer, critical=False)
        .add_extension(x509.NameConstraints(permitted, None), critical=True)
        .sign(root_key, hashes.SHA256())
        for draft in (
            _draft(name, root_key, LIFETIME, path_length=1),
            _draft(f"{name} signer", key, LIFETIME, path_length=0),
        )
    )
    return Pair(key, signer, (root,))


def key_pem(key: ec.EllipticCurvePrivateKey) -> bytes:
    encoding, kind = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    return key.private_bytes(encoding, kind, serialization.NoEncryption())


def _named(name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _draft(
    name: str, key: ec.EllipticCurvePrivateKey, lifetime: timedelta, *, path_length: int | None
) -> x509.CertificateBuilder:
    """With a `path_length` it is an authority, with so many others allowed below it."""
    signs_certificates = path_length is not None
    start = timezone.now() - BACKDATED
    usage = x509.KeyUsage(
        digital_signature=True,
        key_cert_sign=signs_certificates,
        crl_sign=signs_certificates,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )
    return (
        x509.CertificateBuilder()
        .subject_name(_named(name))
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + lifetime)
        .add_extension(x509.BasicConstraints(signs_certificates, path_length), critical=True)
        .add_extension(usage, critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )
