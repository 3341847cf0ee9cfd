import io
import logging
import os
import secrets
import shlex
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, nullcontext, suppress
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import IntegrityError, connection
from django.http.request import split_domain_port
from django.urls import reverse

from game import disk, environment, health, logs
from game.backups import automatic, known_address
from game.backups.keys import keep_key
from game.demo.seed import ensure_demo
from game.files.startup import load_configs
from game.https import challenges
from game.https.authority import Pair
from game.https.contexts import Certificate, LocalCertificate, OwnCertificate
from game.https.public import PublicCertificate
from game.runtime import backups, data_folder, database
from world.access import network

logger = logging.getLogger(__name__)

FIRST_GM = "gm"
OLD_AUTHORITY = (
    "  An earlier version made this authority, and older Android phones do not limit it to local addresses.\n"
    "  Between events, delete https/authority.pem in the data folder to get a safer one."
)


def _own_command() -> str:
    """As it can be typed: in a checkout, `zonekeeper` is not on the path."""
    program = Path(sys.argv[0]).resolve()
    words = [sys.executable, str(program)] if program.suffix == ".py" else [str(program)]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


class Command(BaseCommand):
    help = "Migrates the database and runs everything, until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--public",
            metavar="NAME_OR_ADDRESS",
            help="serve the internet, with a certificate that phones trust",
        )
        parser.add_argument(
            "--challenge-port", type=int, default=80, help="with --public: the plain HTTP port"
        )
        parser.add_argument(
            "--host", help="127.0.0.1, or every address with --public; 0.0.0.0 lets others connect"
        )
        parser.add_argument("--port", type=int, help="8000, or 443 with --public")
        parser.add_argument("--web-only", action="store_true", help="with Redis: Celery runs elsewhere")
        parser.add_argument(
            "--demo", action="store_true", help="add a demo game to a server with none; not with --public"
        )
        parser.add_argument("--https", action="store_true", help="serve HTTPS, which phones need for GPS")
        parser.add_argument("--cert", type=Path, metavar="FILE", help="your own certificate chain, as PEM")
        parser.add_argument("--key", type=Path, metavar="FILE", help="its private key, as PEM")

    def handle(self, **options: Any) -> None:
        is_public = options["public"] is not None
        options["host"] = options["host"] or (_every_address() if is_public else "127.0.0.1")
        options["port"] = (443 if is_public else 8000) if options["port"] is None else options["port"]
        options["demo"] = options["demo"] and not is_public
        with ExitStack() as running, ExitStack() as starting:
            self._serve(starting, running, **options)

    def _serve(
        self, starting: ExitStack, running: ExitStack, *, host: str, port: int, demo: bool, **options: Any
    ) -> None:
        # A shell starts background jobs deaf to this signal, and Daphne would leave it so.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        certificate = _certificate(host, port, options)
        # Before the application is imported, which is when Django sets up its middleware.
        settings.LISTEN_HOST = host
        if certificate:
            settings.SERVES_HTTPS = settings.SESSION_COOKIE_SECURE = settings.CSRF_COOKIE_SECURE = True
            settings.LOCAL_AUTHORITY = isinstance(certificate, LocalCertificate)
        # Importing Daphne installs its event loop, which `--help` and other commands should not pay for.
        import_module("game.runtime.event_loop").install()
        server = import_module("game.runtime.server")
        application = import_module("game.asgi").application
        # Not before that import, which sets logging up anew.
        if settings.LOG_FORMAT != "json":
            starting.enter_context(logs.held_back())
        starting.enter_context(data_folder.start_lock())
        is_first = running.enter_context(data_folder.claimed())
        server.require_free_port(host, port, is_first_server=is_first)
        if settings.REDIS_URL:
            server.require_redis()
        elif options["web_only"]:
            raise CommandError("--web-only needs REDIS_URL, and a Celery worker and beat of their own.")
        if isinstance(certificate, PublicCertificate):
            challenges.listen(host, options["challenge_port"])
            certificate.ensure()
        database.migrate()
        place = f"{network.reachable_host(host)}:{port}"
        address = settings.PUBLIC_URL or f"{'https' if certificate else 'http'}://{place}"
        demo_game = ensure_demo() if demo else None
        loaded = load_configs()
        mode = "with Redis, a Celery worker and Celery beat" if settings.REDIS_URL else "in one process"
        mode = "as one web process of several" if options["web_only"] else mode
        lines = [
            f"Zonekeeper is running on {connection.display_name}, {mode}. Ctrl-C stops it.",
            "",
            f"  Admin: {address}/admin/",
            *self._first_account(),
        ]
        if demo_game:
            players = [player for player in demo_game.players.order_by("name")[:5] if player.join_path]
            lines += ["", "  The demo's players:"]
            lines += [f"    {player.name}: {address}{player.join_path}" for player in players]
        if isinstance(certificate, LocalCertificate):
            lines += _trust_lines(certificate.authority, f"http://{place}{reverse('trust')}")
        if isinstance(certificate, PublicCertificate) and certificate.terms:
            lines += ["", f"  By using --public you agree to the authority's terms: {certificate.terms}"]
        if advice := _advice(host, address):
            lines += ["", f"  {advice}"]
        if (earlier := known_address.read()) and known_address.is_new(address):
            lines += [
                "",
                f"  The address has changed: phones and printed cards know this server as {earlier}",
                "  To carry on with them, give this machine that address and start it as before.",
            ]
        lines += ["", f"  Data folder: {settings.DATA_DIR}", *(f"  {line}" for line in loaded)]
        if (megabytes := disk.megabytes_if_low()) is not None:
            lines += [f"  Its disk has only {megabytes} MB left. Make room before a game."]
        lines += [f"  {line}" for line in automatic.describe()]
        if not is_first and not options["web_only"]:
            lines += ["  Zonekeeper is already running on this folder, on another port. One is enough."]

        def announce() -> None:
            health.note_start()
            backups.start(address)
            self._say("\n".join(["", *lines, "", ""]))
            starting.close()

        with logs.never_blocking() if sys.platform == "win32" else nullcontext():
            server.run(application, host, port, certificate, options["web_only"], on_ready=announce)
        self._say("Zonekeeper has stopped. Everything is saved.")
        # A request that was cut off waits in its thread for the stopped loop, and Python would wait
        # for that thread for ever. The database rolls back whatever it had not committed.
        os._exit(0)

    def _first_account(self) -> list[str]:
        if User.objects.exists():
            return []
        if chosen := os.environ.pop("ZONEKEEPER_FIRST_PASSWORD", ""):
            return _first_account_with(chosen)
        if settings.LOG_FORMAT == "json":
            # Such logs are collected and kept, which is no place for a password.
            return ["    There is no account yet. To make one: zonekeeper createsuperuser"]
        password = secrets.token_hex(8)
        try:
            keep_key(User.objects.create_superuser(FIRST_GM, password=password), password)
        except IntegrityError:  # Another web process was first, and shows its password.
            return []
        return [
            f"    Username: {FIRST_GM}",
            f"    Password: {password}",
            "    Write it down: it is shown only now. To set another:",
            f"      {_own_command()} changepassword {FIRST_GM}",
        ]

    def _say(self, text: str) -> None:
        if settings.LOG_FORMAT == "json":
            logger.info("%s", text.strip())
        else:
            self.stdout.write(text)
            self.stdout.flush()


def _first_account_with(password: str) -> list[str]:
    try:
        validate_password(password)
    except ValidationError as error:
        raise CommandError(f"ZONEKEEPER_FIRST_PASSWORD will not do. {' '.join(error.messages)}") from error
    with suppress(IntegrityError):
        keep_key(User.objects.create_superuser(FIRST_GM, password=password), password)
    return [f"    Username: {FIRST_GM}, with the password that you chose"]


def _every_address() -> str:
    # On Windows a socket for IPv6 takes no IPv4.
    return "::" if socket.has_dualstack_ipv6() and sys.platform != "win32" else "0.0.0.0"


def _go_public(given: str, port: int) -> str:
    """Sets the public URL, for Celery's processes too, and returns the name that the certificate is for."""
    number = network.parse(given)
    name = str(number or given.removeprefix("https://").rstrip("/."))
    url = f"https://[{name}]:{port}" if number and number.version == 6 else f"https://{name}:{port}"
    try:
        url = environment.origin_of(url)
    except ImproperlyConfigured:
        raise CommandError("--public takes a name or an address, such as zone.example.org.") from None
    # A router may pass port 443 on to another, and the setting then says so.
    if (
        urlsplit(settings.PUBLIC_URL).hostname != urlsplit(url).hostname
        or "https:" not in settings.PUBLIC_URL
    ):
        settings.PUBLIC_URL = os.environ["ZONEKEEPER_PUBLIC_URL"] = url
    settings.CSRF_TRUSTED_ORIGINS, settings.SECURE_PROXY_SSL_HEADER = [settings.PUBLIC_URL], None
    settings.ALLOWED_HOSTS += [split_domain_port(urlsplit(url).netloc)[0]]
    return urlsplit(url).hostname or ""


def _certificate(host: str, port: int, options: dict[str, Any]) -> Certificate | None:
    cert, key = options["cert"], options["key"]
    if options["public"] is not None:
        if cert or key or options["https"]:
            raise CommandError("--public gets its own certificate, so leave out --https, --cert and --key.")
        return PublicCertificate(_go_public(options["public"], port))
    if cert and key:
        return OwnCertificate(cert, key)
    if cert or key:
        raise CommandError("--cert and --key go together.")
    return LocalCertificate(host) if options["https"] else None


def _trust_lines(authority: Pair, url: str) -> list[str]:
    picture = io.StringIO()
    segno.make_qr(url).terminal(picture, compact=True)
    return [
        "",
        f"  Each phone, and this machine's browser, first opens {url}",
        *(f"  {row}" for row in picture.getvalue().splitlines()),
        f"  Certificate authority: {authority.name}",
        f"  SHA-256: {authority.fingerprint}",
        *([] if authority.chain else [OLD_AUTHORITY]),
    ]


def _advice(host: str, address: str) -> str:
    if settings.PUBLIC_URL:
        return ""
    if host not in network.EVERY_INTERFACE:
        return (
            "For phones: --public NAME on a rented server, or --https --host 0.0.0.0 on Wi-Fi"
            if host in ("127.0.0.1", "::1", "localhost")
            else ""
        )
    if not network.lan_addresses():
        return "This machine has no address on a local network, so these links will not work on phones."
    return "" if address.startswith("https:") else "Phones give no GPS over plain HTTP. Add --https."
