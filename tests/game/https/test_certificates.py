from datetime import timedelta
from ipaddress import ip_address

import pytest
import time_machine
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from django.core.management import CommandError
from django.utils import timezone
from OpenSSL import crypto

from game.https import authority, contexts, leaf


def present():
    return authority.Pair.read(leaf.ensure(authority.load())).certificate


def addresses(certificate):
    names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    return set(map(str, names.get_values_for_type(x509.IPAddress)))


def verify(certificate):
    store, issuer, convert = crypto.X509Store(), authority.load(), crypto.X509.from_cryptography
    store.add_cert(convert(issuer.root))
    crypto.X509StoreContext(store, convert(certificate), [convert(issuer.certificate)]).verify_certificate()


def test_the_signer_has_the_limits_and_the_roots_key_is_nowhere():
    present()
    issuer = authority.load()
    assert issuer.certificate.extensions.get_extension_for_class(x509.NameConstraints).critical
    keys = [authority.Pair.read(path).key.public_key() for path in authority.folder().glob("*.pem")]
    assert len(keys) == 2 and issuer.root.public_key() not in keys


def test_the_root_of_an_earlier_version_goes_on_signing():
    signer = authority._create()
    old = authority._draft("Old", signer.key, authority.LIFETIME, path_length=0).issuer_name(
        authority._named("Old")
    )
    root = old.sign(signer.key, hashes.SHA256())
    (authority.folder() / "authority.pem").write_bytes(authority.Pair(signer.key, root).pem())
    present().verify_directly_issued_by(root)
    assert authority.load().root == root


def test_the_leaf_names_local_addresses_only_and_suits_ios():
    certificate = present()
    verify(certificate)
    assert addresses(certificate) == {"127.0.0.1", "::1", "172.17.0.1", "192.168.1.20"}
    assert certificate.not_valid_after_utc - certificate.not_valid_before_utc <= timedelta(days=825)
    usage = certificate.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    assert list(usage) == [x509.ExtendedKeyUsageOID.SERVER_AUTH]
    assert [path.stat().st_mode & 0o777 for path in authority.folder().glob("*.pem")] == [0o600, 0o600]


@pytest.mark.parametrize(
    "name",
    [
        x509.DNSName("bank.example.org"),
        x509.IPAddress(ip_address("203.0.113.7")),
        x509.IPAddress(ip_address("2001:db8::1")),
    ],
)
def test_the_authority_cannot_vouch_for_a_public_name(name):
    issuer = authority.load()
    assert issuer.certificate.extensions.get_extension_for_class(x509.NameConstraints).critical
    with pytest.raises(crypto.X509StoreContextError, match="permitted subtree violation"):
        verify(authority.issue(issuer, [name], leaf.LIFETIME).certificate)


def test_a_running_server_follows_the_laptop_to_another_network(interfaces, monkeypatch):
    monkeypatch.setattr(contexts, "RECHECK_SECONDS", 0)
    served = contexts.LocalCertificate("127.0.0.1")
    first = served.context()
    assert served.context() is first
    interfaces["wlan0"] = "10.0.0.5"
    assert served.context() is not first
    assert addresses(present()) == {"127.0.0.1", "::1", "172.17.0.1", "10.0.0.5"}


def test_the_leaf_is_reissued_near_expiry_and_for_a_new_authority():
    first = present()
    (authority.folder() / "authority.pem").unlink()
    second = present()
    verify(second)
    with time_machine.travel(timezone.now() + timedelta(days=380)):
        assert len({first, second, present()}) == 3


def test_a_damaged_authority_is_reported_and_kept():
    path = authority.folder() / "authority.pem"
    path.write_text("rubbish")
    with pytest.raises(CommandError, match="damaged"):
        authority.load()
    assert path.read_text() == "rubbish"


@pytest.mark.parametrize(
    ("certificate", "key", "message"),
    [
        ("absent", "server.pem", "cannot be read"),
        ("rubbish", "server.pem", "not a certificate"),
        ("server.pem", "rubbish", "not a private key"),
        ("server.pem", "authority.pem", "not the key of"),
        ("old.pem", "old.pem", "valid only from"),
    ],
)
def test_a_bad_pair_is_explained(certificate, key, message):
    present()
    folder = authority.folder()
    (folder / "rubbish").write_text("rubbish")
    old = authority.issue(authority.load(), [x509.DNSName("localhost")], timedelta(days=1))
    (folder / "old.pem").write_bytes(old.pem())
    with pytest.raises(CommandError, match=message):
        contexts.OwnCertificate(folder / certificate, folder / key)
