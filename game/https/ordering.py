"""One try at getting a certificate from an ACME authority."""

import os
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import josepy
import requests
from acme import challenges as acme_challenges
from acme import client, crypto_util, errors, messages
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from django.conf import settings

from game.environment import write_once
from game.https import challenges
from game.https.authority import key_pem
from world.access import network

# The only profile under which Let's Encrypt issues for an address.
SHORT_LIVED = "shortlived"
PATIENCE_SECONDS = 20
RETRY_AFTER = re.compile(r"retry after (\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)")


class Issued(NamedTuple):
    # The key, and then the chain.
    pem: bytes
    # The address of the authority's terms.
    terms: str


class OrderFailed(Exception):
    """One sentence, with the cure."""

    def __init__(self, text: str, *, counts: bool = True, not_before: datetime | None = None) -> None:
        super().__init__(text)
        # Whether the authority holds it against us. One that was not reached does not.
        self.counts = counts
        self.not_before = not_before


def order(name: str, account_file: Path) -> Issued:
    try:
        return _order(name, account_file)
    except errors.ValidationError as error:
        tried = (one.error for failed in error.failed_authzrs for one in failed.body.challenges)
        raise _explained(name, next(filter(None, tried))) from error
    except errors.IssuanceError as error:
        raise _explained(name, error.error) from error
    except messages.Error as error:
        raise _explained(name, error) from error
    except requests.exceptions.SSLError as error:
        raise OrderFailed(
            f"The authority at {settings.ACME_URL} is not trusted: check this machine's clock, "
            "or name the authority's own certificate in REQUESTS_CA_BUNDLE.",
            counts=False,
        ) from error
    # The library reports a connection that fails as a ValueError.
    except (OSError, ValueError, errors.Error, josepy.Error) as error:
        raise OrderFailed(
            f"The authority at {settings.ACME_URL} does not answer: check this server's internet connection, "
            "or try again later.",
            counts=isinstance(error, errors.TimeoutError),
        ) from error
    finally:
        challenges.answers.clear()


def _order(name: str, account_file: Path) -> Issued:
    acme, terms = _sign_in(account_file)
    key, address = key_pem(ec.generate_private_key(ec.SECP256R1())), network.parse(name)
    request = crypto_util.make_csr(key, ipaddrs=[address]) if address else crypto_util.make_csr(key, [name])
    offered = acme.directory.meta.profiles or ()
    placed = acme.new_order(request, profile=SHORT_LIVED if address and SHORT_LIVED in offered else None)
    for authorization in placed.authorizations:
        if authorization.body.status == messages.STATUS_PENDING:
            _answer(acme, authorization.body.challenges)
    return Issued(key + acme.poll_and_finalize(placed).fullchain_pem.encode(), terms)


def _sign_in(account_file: Path) -> tuple[client.ClientV2, str]:
    if not account_file.exists():
        write_once(account_file, key_pem(ec.generate_private_key(ec.SECP256R1())))
    key: Any = load_pem_private_key(account_file.read_bytes(), None)
    # Requests reads only the first by itself.
    trusted: Any = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("SSL_CERT_FILE") or True
    net = client.ClientNetwork(
        josepy.JWKEC(key=key),
        alg=josepy.ES256,
        verify_ssl=trusted,
        user_agent="Zonekeeper",
        timeout=PATIENCE_SECONDS,
    )
    acme = client.ClientV2(client.ClientV2.get_directory(settings.ACME_URL, net), net)
    try:
        acme.new_account(messages.NewRegistration.from_data(terms_of_service_agreed=True))
    except errors.ConflictError as known:
        net.account = messages.RegistrationResource(uri=known.location, body=messages.Registration())
    return acme, acme.directory.meta.terms_of_service or ""


def _answer(acme: client.ClientV2, offered: Any) -> None:
    challenge = next((one for one in offered if isinstance(one.chall, acme_challenges.HTTP01)), None)
    if challenge is None:
        raise OrderFailed("The authority offers no check by HTTP: name another in ZONEKEEPER_ACME_URL.")
    response, proof = challenge.response_and_validation(acme.net.key)
    challenges.answers[challenge.chall.path] = proof.encode()
    acme.answer_challenge(challenge, response)


def _explained(name: str, error: messages.Error) -> OrderFailed:
    said = " ".join(str(error.detail or error.description).split())
    if error.code == "rateLimited":
        told = RETRY_AFTER.search(said)
        until = datetime.fromisoformat(f"{told[1]}T{told[2]}").replace(tzinfo=UTC) if told else None
        wait = f"until {until:%Y-%m-%d %H:%M} UTC" if until else "an hour"
        text = f"The authority's rate limit for {name} is reached: wait {wait}, or use another name ({said})."
        return OrderFailed(text, not_before=until)
    cures = {
        "dns": f"The name {name} leads nowhere: point it at this server's address, and wait a few minutes",
        "connection": f"The authority cannot reach port 80 of {name}: open ports 80 and 443 in the "
        f"provider's firewall, and check that {name} is this server",
        "unauthorized": f"{name} points at another server: point it at this one, or give --public this "
        "server's own address",
        "rejectedIdentifier": f"The authority gives no certificate for {name}: give --public a public "
        "name or address",
    }
    cures["incorrectResponse"] = cures["unauthorized"]
    cure = cures.get(error.code or "", f"The authority refuses a certificate for {name}: check the name")
    return OrderFailed(f"{cure} ({said}).")
