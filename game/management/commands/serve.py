import os
import secrets
import signal
from importlib import import_module
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandParser
from django.db import connection

from game.demo.seed import ensure_demo
from game.files.startup import load_configs
from game.runtime import database

FIRST_GM = "gm"


class Command(BaseCommand):
    help = "Migrates the database and runs everything, until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other devices connect")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--demo", action="store_true", help="create a demo game on the first start")

    def handle(self, *, host: str, port: int, demo: bool, **options: Any) -> None:
        # A shell starts background jobs deaf to this signal, and Daphne would leave it so.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # Importing Daphne installs its event loop, which `--help` and other commands should not pay for.
        server = import_module("game.runtime.server")
        server.require_free_port(host, port)
        if settings.REDIS_URL:
            server.require_redis()
        database.migrate()
        shown_host = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        address = f"http://{shown_host}:{port}"
        demo_game = ensure_demo() if demo else None
        for line in load_configs():
            self.stdout.write(line)
        mode = "with Redis, a Celery worker and Celery beat" if settings.REDIS_URL else "in one process"
        lines = [
            f"Zonekeeper is running on {connection.display_name}, {mode}. Ctrl-C stops it.",
            f"  Data folder: {settings.DATA_DIR}",
            "",
            f"  Admin: {address}/admin/",
            *self._first_account(),
        ]
        if demo_game:
            players = [player for player in demo_game.players.order_by("name")[:5] if player.join_path]
            lines += ["", "  The demo's players:"]
            lines += [f"    {player.name}: {address}{player.join_path}" for player in players]
        server.run(host, port, on_ready=lambda: self._announce(lines))
        self.stdout.write("Zonekeeper has stopped. Everything is saved.")
        self.stdout.flush()
        # A request that was cut off waits in its thread for the stopped loop, and Python would wait
        # for that thread for ever. The database rolls back whatever it had not committed.
        os._exit(0)

    def _first_account(self) -> list[str]:
        if User.objects.exists():
            return []
        password = secrets.token_hex(8)
        User.objects.create_superuser(FIRST_GM, password=password)
        return [
            f"    Username: {FIRST_GM}",
            f"    Password: {password}",
            f"    Write it down: it is shown only now. To set another: zonekeeper changepassword {FIRST_GM}",
        ]

    def _announce(self, lines: list[str]) -> None:
        self.stdout.write("\n".join(["", *lines, "", ""]))
        self.stdout.flush()
