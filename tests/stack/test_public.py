"""`serve --public` against Pebble, on loopback."""

import json
import socket
import ssl
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler
from ipaddress import ip_address

import httpx
import pytest
from cryptography import x509

from game.https import authority, leaf
from tests.support.server import Server, tls_trusting
from tests.support.services import HOST, Process, free_port, require, wait_until


class Pebble:
    def __init__(self, folder, seconds):
        self.ports = {name: free_port() for name in ("acme", "management", "challenge", "unused")}
        issuer = authority._create()
        pair, self.trusted, config = (folder / name for name in ("pebble.pem", "trusted.crt", "pebble.json"))
        pair.write_bytes(authority.issue(issuer, [x509.IPAddress(ip_address(HOST))], leaf.LIFETIME).pem())
        self.trusted.write_text(
            ssl.DER_cert_to_PEM_cert(issuer.root.public_bytes(authority.serialization.Encoding.DER))
        )
        settings = {
            "listenAddress": f"{HOST}:{self.ports['acme']}",
            "managementListenAddress": f"{HOST}:{self.ports['management']}",
            "certificate": str(pair),
            "privateKey": str(pair),
            "httpPort": self.ports["challenge"],
            "tlsPort": self.ports["unused"],
            "certificateValidityPeriod": seconds,
        }
        config.write_text(json.dumps({"pebble": settings}))
        # Names are looked up at a closed port of this machine, so that no query leaves it.
        command = [require("pebble"), "-config", config, "-dnsserver", f"{HOST}:{self.ports['unused']}"]
        self.process = Process(command, env={"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0"})
        self.process.wait_for(lambda: "directory available" in self.process.output, "Pebble")
        self.root = folder / "root.crt"
        self.root.write_text(wait_until(self._root))
        self.env = {
            "ZONEKEEPER_ACME_URL": f"https://{HOST}:{self.ports['acme']}/dir",
            "SSL_CERT_FILE": str(self.trusted),
            "REQUESTS_CA_BUNDLE": "",
        }

    def _root(self):
        try:
            url = f"https://{HOST}:{self.ports['management']}/roots/0"
            return httpx.get(url, verify=tls_trusting(self.trusted), trust_env=False).text
        except httpx.ConnectError:
            return None


@pytest.fixture
def pebble(tmp_path, request):
    pebble = Pebble(tmp_path, getattr(request, "param", 86_400))
    yield pebble
    pebble.process.kill()


def options(pebble, name=HOST, port=None):
    return ["--public", name, "--host", HOST, "--challenge-port", str(port or pebble.ports["challenge"])]


def serve(server, pebble):
    server.process = server.run_beside("serve", "--port", server.port, "--demo", *options(pebble))
    server.process.wait_for(lambda: "Admin: " in server.output, "the server to start")
    server.tls, server.url = tls_trusting(pebble.root), f"https://{HOST}:{server.port}"
    server.tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
    server.http = server.new_client()


def serial(server):
    pem = ssl.get_server_certificate((HOST, server.port))
    return x509.load_pem_x509_certificate(pem.encode()).serial_number


def test_it_is_issued_once_and_serves_with_the_authority_down(tmp_path, pebble):
    with Server(tmp_path / "data", pebble.env | {"ZONEKEEPER_FIRST_PASSWORD": "mossy bunker 7"}) as server:
        serve(server, pebble)
        assert "authority's terms: data:" in server.output and "mossy" not in server.output
        assert "demo" not in server.output.replace(str(tmp_path), "")
        assert server.new_game().new_player().join_url.startswith(f"{server.url}/join/")
        moved = httpx.get(f"http://{HOST}:{pebble.ports['challenge']}/join/x?a=1", trust_env=False)
        assert (moved.status_code, moved.headers["Location"]) == (307, f"{server.url}/join/x?a=1")
        first = serial(server)
        server.stop()
        pebble.process.kill()
        serve(server, pebble)
        assert (serial(server), server.http.get("/healthz").json()["warnings"]) == (first, [])
        assert "terms" not in server.output.replace(str(tmp_path), "")


@pytest.mark.parametrize("pebble", [40], indirect=True)
def test_a_renewal_drops_no_socket_and_one_that_fails_is_warned_of(tmp_path, pebble):
    with Server(tmp_path / "data", pebble.env) as server:
        serve(server, pebble)
        first, gm = serial(server), server.new_game()
        with gm.new_player().connect() as pda:
            wait_until(lambda: serial(server) != first, "the renewal", 60)
            gm.post("messages", {"text": "Still here"})
            pda.wait_for("notice", lambda message: "Still here" in json.dumps(message))
        pebble.process.kill()
        wait_until(lambda: "could not be renewed" in server.output, "the failure", 60)
        assert "does not answer" in server.output
        assert server.http.get("/healthz").json()["warnings"] == ["certificate"]


def test_each_likely_failure_gets_its_sentence(tmp_path, pebble):
    def failure(*args):
        with Server(tmp_path / "data", pebble.env) as server:
            result = server.command("serve", "--port", str(server.port), *args, check=False)
        assert result.returncode == 1 and len(result.stderr.strip().splitlines()) == 1, result.stderr
        return result.stderr

    assert "cannot reach port 80" in failure(*options(pebble, port=free_port()))
    with socket.create_server((HOST, pebble.ports["challenge"])):
        assert "is taken by another program" in failure(*options(pebble))
    with HTTPServer((HOST, pebble.ports["challenge"]), SimpleHTTPRequestHandler) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        assert "points at another server" in failure(*options(pebble, port=free_port()))
        other.shutdown()
    assert "takes a name or an address" in failure(*options(pebble, name="zone.test/admin"))
