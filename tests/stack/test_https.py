import hashlib
import os
import re
import socket
import ssl
from ipaddress import ip_address

import httpx
import pytest
from cryptography import x509
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import connect

from game.https import authority, leaf
from tests.support.server import SPOT
from tests.support.services import HOST, PATIENCE_SECONDS, Process, free_port, require

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    access_log off;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp;
    server {{
        listen 127.0.0.1:{port} ssl; ssl_certificate {pair}; ssl_certificate_key {pair};
        location / {{
            proxy_pass {upstream};
            proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection $http_connection;
            {more}
        }}
    }}
}}
"""


@pytest.fixture
def own(tmp_path, settings):
    """A certificate with its key, and the file of the unrelated authority that signed it."""
    settings.DATA_DIR = tmp_path
    names = [x509.IPAddress(ip_address(HOST))]
    pair = tmp_path / "own.pem"
    pair.write_bytes(authority.issue(authority.load(), names, leaf.LIFETIME).pem())
    return pair, authority.folder() / "authority.crt"


def join_and_listen(url, tls, player):
    """As a browser would: the link, a form, and a socket that has only the cookie."""
    with httpx.Client(base_url=url, verify=tls, trust_env=False, timeout=PATIENCE_SECONDS) as phone:
        assert player.join_url.startswith(f"{url}/join/")
        assert phone.get(player.join_url, follow_redirects=True).status_code == 200
        phone.get("/join/")
        assert {(c.name, c.secure) for c in phone.cookies.jar} >= {("sessionid", True), ("csrftoken", True)}
        form = {"code": "WRONG", "csrfmiddlewaretoken": phone.cookies["csrftoken"]}
        assert "not on any card" in phone.post("/join/", data=form, headers={"Origin": url}).text
        assert phone.post("/join/", data=form, headers={"Origin": "https://other.example"}).status_code == 403
        cookie = {"Cookie": f"sessionid={phone.cookies['sessionid']}"}

    def first_frame(origin):
        address = f"{url.replace('https', 'wss')}/ws/pda/"
        with connect(address, ssl=tls, origin=origin, additional_headers=cookie, proxy=None) as live:
            return live.recv(PATIENCE_SECONDS)

    assert '"snapshot"' in first_frame(url)
    with pytest.raises(WebSocketException):
        first_frame("https://other.example")


def test_a_phone_fetches_the_authority_and_plays_and_a_restart_keeps_it(server):
    server.start_https()
    plain = f"http://{HOST}:{server.port}"
    assert f"{plain}/trust/" in server.output
    page = server.http.get(f"{plain}/trust/").text
    offered = server.http.get(f"{plain}/trust/zonekeeper.crt").content
    fingerprint = hashlib.sha256(offered).digest().hex(" ").upper()
    assert fingerprint in page and fingerprint in server.output
    assert {server.http.get(plain + path).status_code for path in re.findall('href="(/[^"]+)', page)} == {200}
    moved = server.http.get(f"{plain}/pda/?a=1")
    assert (moved.status_code, moved.headers["Location"]) == (307, f"{server.url}/pda/?a=1")

    gm = server.game_master("first")
    player = gm.new_player()
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://{HOST}:{server.port}/ws/pda/", additional_headers=player.headers, proxy=None)
    with player.connect() as pda:
        pda.report(SPOT)
        pda.send({"type": "nonsense"})
        assert pda.wait_for("error")["code"] == "INVALID"

    assert server.stop() == 0
    server.start_https()
    join_and_listen(server.url, ssl.create_default_context(cadata=offered), player)


def test_a_gms_own_certificate(server, own):
    pair, issuer = own
    assert "go together" in server.command("serve", "--cert", str(pair), check=False).stderr
    server.start_https("--cert", pair, "--key", pair, trusting=issuer)
    join_and_listen(server.url, server.tls, server.game_master("first").new_player())
    assert server.http.get("/trust/").status_code == 404
    assert not (server.data_dir / "https").exists()


@pytest.mark.parametrize("more", ["", "proxy_set_header X-Forwarded-Proto $scheme;"], ids=["bare", "scheme"])
def test_a_proxy_that_rewrites_the_host_needs_only_the_public_url(server, own, tmp_path, monkeypatch, more):
    monkeypatch.setenv("PATH", os.environ["PATH"] + os.pathsep + "/usr/sbin")
    program = require("nginx")
    pair, issuer = own
    port = free_port()
    public = server.env["ZONEKEEPER_PUBLIC_URL"] = f"https://{HOST}:{port}"
    server.start()
    assert f"Admin: {public}/admin/" in server.output
    config = tmp_path / "nginx.conf"
    config.write_text(NGINX.format(port=port, pair=pair, upstream=server.url, more=more))

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex((HOST, port)) == 0

    nginx = Process([program, "-p", tmp_path, "-c", config])
    try:
        nginx.wait_for(listening, "nginx to listen")
        join_and_listen(
            public, ssl.create_default_context(cafile=issuer), server.game_master("first").new_player()
        )
    finally:
        nginx.kill()
