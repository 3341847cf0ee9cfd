"""Zonekeeper as its users run it: real processes, reached by HTTP, WebSocket and commands.

with Server(folder).start() as server:
    gm = server.new_game("raid", holdSeconds=0)
    artifact = gm.spawn(respawnEnabled=True)
    player = gm.new_player("Strelok")
    with player.connect() as pda:
        player.pick_up(artifact)
        pda.wait_for("marker.disappear", id=artifact["markerId"])
"""

import contextlib
import json
import os
import queue
import ssl
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

import httpx
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from game.runtime.workers import ARGUMENTS as CELERY_ARGUMENTS
from tests.support.services import HOST, PATIENCE_SECONDS, Process, free_port, launch

ROOT = Path(__file__).resolve().parents[2]
MANAGE = (sys.executable, str(ROOT / "manage.py"))
CELERY = (sys.executable, "-m", "celery", "--app", "game.celery", "--quiet")
SPOT = {"latitude": 51.3891, "longitude": 30.0994}
OUR_VARIABLES = ("ZONEKEEPER_", "DJANGO_", "DATABASE_URL", "REDIS_URL")


def clean_environment() -> dict[str, str]:
    """Ours, without what would lead a child to the developer's own data or to the tests' settings."""
    prefixes = (*OUR_VARIABLES, "CELERY_", "PG", "PYTHONPATH")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(prefixes)}
    # Without cached bytecode, every process takes twice as long to start.
    kept.pop("PYTHONDONTWRITEBYTECODE", None)
    return kept | {"ZONEKEEPER_TILE_URL": ""}


def fix_at(place: dict) -> dict:
    return {"latitude": place["latitude"], "longitude": place["longitude"], "accuracy": 5}


def tls_trusting(authority: Path) -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=authority)
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    # The threaded WebSocket client writes while it reads TLS 1.3's session tickets, and then at times hangs.
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    return context


class Server:
    """Keeps its port and data across restarts. As a context manager it leaves no process behind."""

    # Tests turn this on, except those of starting itself. Benchmarks measure whole processes.
    may_fork = False

    def __init__(
        self, data_dir: Path, env: dict | None = None, *, program: Sequence = MANAGE, cwd: Path = ROOT
    ) -> None:
        self.data_dir = Path(data_dir)
        self.env = clean_environment() | {"ZONEKEEPER_DATA_DIR": str(data_dir)} | (env or {})
        self.program, self.cwd = program, cwd
        self.port = free_port()
        self.url = f"http://{HOST}:{self.port}"
        self.process: Process | None = None
        self._started: list[Process] = []
        self.tls: ssl.SSLContext | None = None
        self.http = self.new_client()

    def new_client(self) -> httpx.Client:
        return httpx.Client(
            base_url=self.url,
            # Loading the public authorities would take a tenth of a second, and none signs for loopback.
            verify=self.tls or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            timeout=PATIENCE_SECONDS,
            trust_env=False,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
        )

    def start(self, *args: str) -> Self:
        """Runs `serve`, and returns once it has printed its welcome."""
        self.process = self._run([*self.program, "serve", "--port", self.port, *args])
        self.process.wait_for(lambda: "Admin: " in self.output and self._answers(), "the server to start")
        return self

    def start_https(self, *args: str, trusting: Path | None = None) -> Self:
        """From then on it is reached over TLS, verified against `trusting` or else its own authority."""
        self.process = self._run([*self.program, "serve", "--port", self.port, "--https", *args])
        self.process.wait_for(lambda: "Admin: " in self.output, "the server to start")
        self.tls = tls_trusting(trusting or self.data_dir / "https" / "authority.crt")
        self.url = f"https://{HOST}:{self.port}"
        self.http.close()
        self.http = self.new_client()
        return self

    def start_daphne(self) -> Self:
        """Only the web process, on a database that is already migrated."""
        daphne = [sys.executable, "-m", "daphne", "--verbosity", "0", "--bind", HOST, "--port", self.port]
        self.process = self._run([*daphne, "game.asgi:application"])
        self.process.wait_for(self._answers, "Daphne to answer")
        return self

    def start_worker(self) -> Process:
        return self._run([*CELERY, *CELERY_ARGUMENTS["worker"]])

    def start_beat(self) -> Process:
        return self._run([*CELERY, *CELERY_ARGUMENTS["beat"]])

    def run_beside(self, *args: str) -> Process:
        return self._run([*self.program, *args])

    def sibling(self, env: dict | None = None) -> "Server":
        """Another server on the same data, with a port of its own. Not yet started."""
        return Server(self.data_dir, self.env | (env or {}), program=self.program, cwd=self.cwd)

    def stop(self) -> int:
        """Ctrl-C. Returns the exit code."""
        return self.process.stop()

    def kill(self) -> None:
        self.process.kill()

    @property
    def output(self) -> str:
        """Both streams, since the last start."""
        return self.process.output if self.process else ""

    def command(self, *args: str, check: bool = True) -> subprocess.CompletedProcess[str]:
        command = [str(part) for part in (*self.program, *args)]
        with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
            process = launch(command, stdout=stdout, stderr=stderr, **self._launch_options())
            try:
                code = process.wait(PATIENCE_SECONDS)
            finally:
                process.kill()
            stdout.seek(0)
            stderr.seek(0)
            result = subprocess.CompletedProcess(command, code, stdout.read(), stderr.read())
        assert not (check and result.returncode), f"{args} failed: {result.stderr}"
        return result

    def python(self, code: str) -> str:
        """What the code prints, run by `shell` with the models imported."""
        return self.command("shell", "--verbosity", "0", "--command", code).stdout.strip()

    def new_game(self, slug: str | None = None, **settings) -> "GameMaster":
        """`settings` are those of `PATCH game`, such as holdSeconds."""
        slug = slug or self.new_slug()
        # Both commands in one process, since starting one is most of a small test's time.
        said = self.python(
            "from django.core.management import call_command\n"
            f"call_command('creategame', {slug!r}, time_zone='UTC')\n"
            f"call_command('createtoken', {slug!r})"
        )
        gm = GameMaster(self, slug, said.split()[-1])
        if settings:
            gm.call("PATCH", "game", settings)
        return gm

    def new_slug(self) -> str:
        return f"game-{uuid.uuid4().hex[:8]}"

    def game_master(self, slug: str) -> "GameMaster":
        return GameMaster(self, slug, self.command("createtoken", slug).stdout.strip())

    def close(self) -> None:
        for process in self._started:
            process.kill()
        self.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error) -> None:
        self.close()

    def _run(self, command: list) -> Process:
        self._started.append(Process(command, **self._launch_options()))
        return self._started[-1]

    def _launch_options(self) -> dict:
        # Variables such as PYTHONPATH and LD_PRELOAD are read as a process starts, which a fork does not.
        only_ours = all(name.startswith(OUR_VARIABLES) for name, _ in self.env.items() - os.environ.items())
        forked = self.may_fork and self.program == MANAGE and only_ours
        return {"env": self.env, "cwd": self.cwd, "forked": forked}

    def _answers(self) -> bool:
        try:
            # A web process serves even while no beat runs.
            response = self.http.get("/healthz")
            return response.is_success or (
                response.status_code == 503 and response.json().get("problems") == ["tick"]
            )
        except httpx.TransportError:
            return False


class Api:
    prefix = "/api/"

    def __init__(self, server: Server, token: str) -> None:
        self.server, self.token = server, token
        self.headers = {"Authorization": f"Bearer {token}"}

    def request(self, method: str, route: str, body: dict | None = None, key: str = "") -> httpx.Response:
        headers = self.headers | ({"Idempotency-Key": key} if key else {})
        return self.server.http.request(method, self.prefix + route, json=body, headers=headers)

    def call(self, method: str, route: str, body: dict | None = None):
        """The JSON of a request that must succeed."""
        response = self.request(method, route, body)
        assert response.is_success, f"{method} {route}: {response.status_code} {response.text}"
        return response.json() if response.content else None

    def get(self, route: str):
        return self.call("GET", route)

    def post(self, route: str, body: dict | None = None):
        return self.call("POST", route, body)


class GameMaster(Api):
    prefix = "/api/admin/"

    def __init__(self, server: Server, slug: str, token: str) -> None:
        super().__init__(server, token)
        self.slug = slug

    def new_player(self, name: str = "Strelok") -> "Player":
        return Player(self.server, self.post("players", {"name": name}))

    def artifact_type(self, name: str = "Moonlight") -> dict:
        known = {kind["name"]: kind for kind in self.get("artifact-types")["items"]}
        return known.get(name) or self.post("artifact-types", {"name": name})

    def spawn(self, type_name: str = "Moonlight", **fields) -> dict:
        return self.post("artifacts/spawn", {"typeId": self.artifact_type(type_name)["id"], **SPOT, **fields})

    def spawn_point(self, name: str = "Dog", hit_points: int = 10, **fields) -> dict:
        template = {"name": name, "hitPoints": hit_points, "damagePerAttack": 10, "xp": 7}
        return self.post(
            "spawn-points", {"templateId": self.post("npc-templates", template)["id"], **SPOT, **fields}
        )

    def artifact(self, artifact: dict) -> dict:
        """The artifact as it is now. Looking settles nothing."""
        return self.get(f"artifacts/{artifact['id']}")

    def fast_forward(self, seconds: float) -> None:
        self.post("game/fast-forward", {"seconds": seconds})

    def let_time_pass(self, seconds: float) -> None:
        """Moves the timers but, unlike fast-forward, settles nothing. The server may be down."""
        self.server.python(
            "from datetime import timedelta\n"
            "from world.engine import lock, timers\n"
            f"with lock.locked(Game.objects.get(slug={self.slug!r}).pk) as held:\n"
            f"    timers.move_timers(held, -timedelta(seconds={seconds}))"
        )

    def count_events(self, kind: str) -> int:
        events = f"Event.objects.filter(game__slug={self.slug!r}, kind={kind!r})"
        return int(self.server.python(f"print({events}.count())"))


class Player(Api):
    def __init__(self, server: Server, invitation: dict) -> None:
        super().__init__(server, invitation["token"])
        self.invitation = invitation
        self.id, self.name, self.join_url = invitation["id"], invitation["name"], invitation["joinUrl"]

    def through(self, server: Server) -> "Player":
        return Player(server, self.invitation)

    def extract(self, step: str, artifact: dict) -> httpx.Response:
        """`start`, `complete` or `cancel`, standing on the artifact."""
        fix = {} if step == "cancel" else fix_at(artifact)
        return self.request("POST", f"artifacts/extract/{step}", {"markerId": artifact["markerId"], **fix})

    def pick_up(self, artifact: dict) -> None:
        """In a game whose hold is 0 seconds."""
        for step in ("start", "complete"):
            response = self.extract(step, artifact)
            assert response.is_success, f"{step}: {response.status_code} {response.text}"

    def attack(self, point: dict) -> httpx.Response:
        return self.request("POST", "npcs/attack", {"markerId": point["markerId"], **fix_at(point)})

    def bag(self) -> list[str]:
        return [entry["name"] for entry in self.get("me")["inventory"]]

    def connect(self) -> "Pda":
        return Pda(self)


class Pda:
    """A player's socket. It answers pings by itself, and keeps all that it hears in `messages`."""

    def __init__(self, player: Player) -> None:
        self.messages: list[dict] = []
        self._unread: queue.SimpleQueue[dict | None] = queue.SimpleQueue()
        self._exits = contextlib.ExitStack()
        address = f"{'wss' if player.server.tls else 'ws'}://{HOST}:{player.server.port}/ws/pda/"
        self._socket = self._exits.enter_context(
            connect(
                address,
                additional_headers=player.headers,
                ssl=player.server.tls,
                proxy=None,
                open_timeout=PATIENCE_SECONDS,
                max_size=None,
            )
        )
        threading.Thread(target=self._listen, daemon=True).start()
        self.snapshot = self.wait_for("snapshot")

    def send(self, message: dict) -> None:
        self._socket.send(json.dumps(message))

    def report(self, place: dict) -> None:
        self.send({"type": "location", **fix_at(place)})

    def wait_for(self, kind: str, where: Callable[[dict], bool] = bool, /, **fields) -> dict:
        """The next message of this type that has these fields and suits `where`. Others are passed over."""
        wanted = {"type": kind, **fields}
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                message = self._unread.get(timeout=max(deadline - time.monotonic(), 0))
            except queue.Empty:
                raise TimeoutError(f"No {wanted} came. Heard: {self.messages}") from None
            if message is None:
                raise ConnectionError(f"The socket closed before {wanted}. Heard: {self.messages}")
            if wanted.items() <= message.items() and where(message):
                return message

    def close(self) -> None:
        self._exits.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error) -> None:
        self.close()

    def _listen(self) -> None:
        with contextlib.suppress(ConnectionClosed):
            for frame in self._socket:
                for message in json.loads(frame):
                    if message["type"] == "ping":
                        self.send({"type": "pong"})
                    self.messages.append(message)
                    self._unread.put(message)
        self._unread.put(None)
