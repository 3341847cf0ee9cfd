"""The commands, environment and proxy configuration of deploy/, with only addresses and paths changed."""

import json
import os
import re
import shlex
import socket
import sys
from contextlib import ExitStack
from ipaddress import ip_address
from pathlib import Path

import yaml
from cryptography import x509

from game.https import authority, leaf
from tests.stack.test_https import join_and_listen
from tests.support.server import ROOT, Server, tls_trusting
from tests.support.services import HOST, Postgres, Process, Redis, free_port, require, wait_until

DEPLOY = ROOT / "deploy"
SERVICES = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]


def command_of(service, port=None):
    program, *arguments = shlex.split(SERVICES[service]["command"])
    local = {"0.0.0.0": HOST, "8000": str(port)}
    return [str(Path(sys.executable).parent / program), *(local.get(word, word) for word in arguments)]


def proxy_config(folder, port, webs):
    upstream = (DEPLOY / "nginx/upstream-compose.conf").read_text()
    for name, web in webs.items():
        upstream = upstream.replace(f"{name}:8000", f"{HOST}:{web.port}")
    (folder / "upstream.conf").write_text(upstream)
    (folder / "certificates").mkdir()
    pair = authority.issue(authority.load(), [x509.IPAddress(ip_address(HOST))], leaf.LIFETIME).pem()
    for name in ("fullchain.pem", "privkey.pem"):
        (folder / "certificates" / name).write_bytes(pair)
    text = re.sub(
        "/etc/zonekeeper|/var/log/nginx|/run", str(folder), (DEPLOY / "nginx/nginx.conf").read_text()
    )
    text = text.replace("listen 80", f"listen {HOST}:{free_port()}")
    text = text.replace("listen 443", f"listen {HOST}:{port}")
    temporary = "".join(f"{k}_temp_path tmp;" for k in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(text.replace("http {", "http {" + temporary, 1))
    return folder / "nginx.conf"


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def test_systemd_runs_what_compose_runs():
    for unit, service in {"migrate": "migrate", "web@": "web1", "worker": "worker", "beat": "beat"}.items():
        text = (DEPLOY / f"systemd/zonekeeper-{unit}.service").read_text()
        command = re.search("^ExecStart=/opt/zonekeeper/bin/(.*)", text, re.M)[1]
        assert command.replace("--port %i", "--host 0.0.0.0 --port 8000") == SERVICES[service]["command"]
    given = dict(re.findall(r"^(\w+)=(.*)", (DEPLOY / "systemd/zonekeeper.env").read_text(), re.M))
    for name, value in SERVICES["web1"]["environment"].items():
        # Under systemd, nginx comes from loopback.
        assert name == "ZONEKEEPER_TRUSTED_PROXIES" or (
            name in given and ("${" in value or given[name] == value)
        )


def test_two_web_processes_behind_the_proxy(tmp_path, settings, monkeypatch):
    monkeypatch.setenv("PATH", os.environ["PATH"] + os.pathsep + "/usr/sbin")
    nginx = require("nginx")
    settings.DATA_DIR = tmp_path
    with ExitStack() as stack:
        postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
        front = stack.enter_context(Server(tmp_path / "data"))
        front.url = f"https://{HOST}:{front.port}"
        front.env |= SERVICES["web1"]["environment"] | {
            "DATABASE_URL": postgres.new_database(),
            "REDIS_URL": redis.url,
            "ZONEKEEPER_PUBLIC_URL": front.url,
            "ZONEKEEPER_ALLOWED_HOSTS": HOST,
        }

        def run(command):
            process = Process(command, env=front.env, cwd=tmp_path)
            stack.callback(process.kill)
            return process

        migrate = run(command_of("migrate"))
        wait_until(lambda: not migrate.running)
        assert migrate.stop() == 0, migrate.output
        webs = {name: stack.enter_context(front.sibling()) for name in ("web1", "web2")}
        processes = [run(command_of(name, web.port)) for name, web in webs.items()]
        processes += [run(command_of("worker")), run(command_of("beat"))]
        assert "no issues" in front.command("check", "--deploy", "--fail-level", "WARNING").stdout
        for process in processes[:2]:
            process.wait_for(lambda process=process: "Admin: " in process.output, "a web process")
        config = proxy_config(tmp_path, front.port, webs)
        proxy = run([nginx, "-p", tmp_path, "-c", config, "-g", "daemon off; master_process off;"])
        proxy.wait_for(lambda: listening(front.port), "nginx to listen")
        front.tls = tls_trusting(authority.folder() / "authority.crt")
        front.http.close()
        front.http = front.new_client()

        wait_until(lambda: front.http.get("/healthz").json()["tickAgeSeconds"] is not None, "a tick")
        assert "max-age" in front.http.get("/healthz").headers["Strict-Transport-Security"]
        assert webs["web1"].http.get("/healthz").status_code == 200
        assert webs["web1"].http.get("/pda/").headers["Location"] == f"{front.url}/pda/"

        gm = front.new_game(holdSeconds=0)
        artifact = gm.spawn()
        picker, *watchers = [gm.new_player(name) for name in ("Strelok", "Ghost", "Fang")]
        # The proxy takes turns, so these two land on different processes; its log confirms that below.
        with watchers[0].connect() as one, watchers[1].connect() as other:
            picker.pick_up(artifact)
            for pda in (one, other):
                pda.wait_for("marker.disappear", id=artifact["markerId"])
        log = tmp_path / "access.log"
        wait_until(lambda: log.read_text().count("/ws/pda/") == 2, "the sockets to be logged")
        entries = [json.loads(line) for line in log.read_text().splitlines()]
        assert len({entry["upstream"] for entry in entries if entry["path"] == "/ws/pda/"}) == 2
        join_and_listen(front.url, front.tls, picker)

        lines = [line for process in processes for line in process.output.splitlines()]
        assert lines and all(json.loads(line)["level"] for line in lines)
        assert "Password" not in "".join(lines)
        processes[0].kill()
        assert [picker.bag(), picker.bag()] == [["Moonlight"]] * 2
        assert "/join/[token]" in log.read_text()
        assert picker.token not in log.read_text() + proxy.output + "".join(lines)

        postgres.kill()
        redis.kill()
        unwell = front.http.get("/healthz")
        assert (unwell.status_code, unwell.json()["problems"]) == (503, ["database", "redis"])
        assert unwell.json()["time"]
