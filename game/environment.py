"""Turns the environment and the data folder into settings."""

import os
import re
import secrets
import sys
import tempfile
from importlib.util import find_spec
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

import environ
import platformdirs
import tzlocal
from django.core.exceptions import ImproperlyConfigured

PUSH_KEY_FILE = "vapid-key.pem"
# By this, `restore` tells our other processes' connections to PostgreSQL from strangers'.
CONNECTION_PREFIX = "zonekeeper-"


def data_dir() -> Path:
    chosen = os.environ.get("ZONEKEEPER_DATA_DIR") or platformdirs.user_data_dir("zonekeeper", False)
    folder = Path(chosen).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} cannot be made ({error.strerror}). Set ZONEKEEPER_DATA_DIR."
        ) from error
    return folder


def secret_key(folder: Path) -> str:
    if given := os.environ.get("ZONEKEEPER_SECRET_KEY"):
        return given
    path = folder / "secret-key"
    if not path.exists():
        try:
            write_once(path, secrets.token_urlsafe(50).encode())
        except OSError as error:
            raise ImproperlyConfigured(f"Nothing can be written to {folder} ({error.strerror}).") from error
    return path.read_text(encoding="utf-8").strip()


def write_once(path: Path, content: bytes) -> None:
    """Create a private file whole. Of several processes that start together, the first wins."""
    descriptor, name = tempfile.mkstemp(dir=path.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        _name_once(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _name_once(draft: Path, path: Path) -> None:
    try:
        if sys.platform == "win32":
            draft.rename(path)  # There it refuses to overwrite.
        else:
            path.hardlink_to(draft)
    except FileExistsError:
        pass
    except OSError:  # A memory stick's file system has no hard links.
        draft.replace(path)


def backup_dir() -> Path | None:
    """It is never made: with the stick pulled out, it would come to lie on the laptop's own disk."""
    given = os.environ.get("ZONEKEEPER_BACKUP_DIR", "").strip()
    return Path(given).expanduser().absolute() if given else None


def backup_minutes() -> float:
    given = os.environ.get("ZONEKEEPER_BACKUP_MINUTES", "").strip() or "10"
    if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", given):
        raise ImproperlyConfigured("ZONEKEEPER_BACKUP_MINUTES must be a number, or 0 for no backups.")
    return float(given)


def database(folder: Path) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL", "")
    config: dict[str, Any]
    if not url:
        config = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(folder / "zonekeeper.sqlite3")}
    elif url.startswith(("postgres://", "postgresql://", "sqlite://")):
        try:
            config = environ.Env.db_url_config(url)
        except ValueError as error:
            raise ImproperlyConfigured(f"DATABASE_URL cannot be read: {error}") from error
    else:
        raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite://")

    if "sqlite" in config["ENGINE"]:
        # IMMEDIATE: a deferred transaction that goes on to write fails instead of waiting its turn.
        # FULL: in WAL mode anything less can lose an acknowledged pickup in a power cut.
        # fullfsync: on macOS, a plain sync leaves the commit in the drive's cache.
        options = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
        }
        # Opening a connection costs more than most requests, but each thread's would fill its caches all day.
        config["CONN_MAX_AGE"] = 300
        config["ENGINE"] = "world.db.sqlite"
    else:
        # Shared by the process's threads, most of which are idle most of the time.
        options = {
            "pool": {
                "min_size": 1,
                "max_size": 16,
                "timeout": 10,
                "reconnect_timeout": 3,
                # Each connection is a process of the database's, whose caches only grow.
                "max_idle": 20,
                "max_lifetime": 300,
            },
            "connect_timeout": 5,
            "application_name": CONNECTION_PREFIX + secrets.token_hex(4),
        }
        config["CONN_HEALTH_CHECKS"] = True
    return {**config, "OPTIONS": options | config.get("OPTIONS", {})}


def redis_url() -> str:
    url = os.environ.get("REDIS_URL", "")
    if url and not url.startswith(("redis://", "rediss://")):
        raise ImproperlyConfigured("REDIS_URL must start with redis:// or rediss://")
    return _verifying(url) if url.startswith("rediss://") else url


def _verifying(url: str) -> str:
    """Every client reads these from the URL. Without them Celery checks nothing at all."""
    parts = urlsplit(url)
    given = parse_qs(parts.query)
    checks = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
    if given.get("ssl_cert_reqs") == ["none"]:
        return url
    missing = urlencode({name: value for name, value in checks.items() if name not in given})
    return parts._replace(query="&".join(filter(None, [parts.query, missing]))).geturl()


def public_url() -> str:
    given = os.environ.get("ZONEKEEPER_PUBLIC_URL", "").strip()
    return given and origin_of(given)


def origin_of(given: str) -> str:
    """Spelled as browsers spell an Origin, so that the two can be compared."""
    problem = ImproperlyConfigured(
        "ZONEKEEPER_PUBLIC_URL must be like https://zone.example.org[:PORT], with no path."
    )
    try:
        url = urlsplit(given)
        host, port = (url.hostname or "").encode("idna").decode(), url.port
    except ValueError as error:
        raise problem from error
    extras = url.path.strip("/") or url.query or url.fragment or "@" in url.netloc
    if url.scheme not in ("http", "https") or not re.fullmatch(r"[a-z0-9.:-]+", host) or extras or port == 0:
        raise problem
    origin = f"{url.scheme}://[{host}]" if ":" in host else f"{url.scheme}://{host}"
    return origin if port in (None, 443 if url.scheme == "https" else 80) else f"{origin}:{port}"


def trusted_proxies() -> list[IPv4Network | IPv6Network]:
    given = os.environ.get("ZONEKEEPER_TRUSTED_PROXIES", "").replace(",", " ").split()
    try:
        return [ip_network(one, strict=False) for one in given]
    except ValueError as error:
        raise ImproperlyConfigured(
            f"ZONEKEEPER_TRUSTED_PROXIES takes addresses and networks, such as 10.0.0.0/24: {error}."
        ) from error


def https_only(public: str) -> bool:
    wanted: bool = environ.Env().bool("ZONEKEEPER_HTTPS_ONLY", False)
    if wanted and not public.startswith("https:"):
        raise ImproperlyConfigured("ZONEKEEPER_HTTPS_ONLY needs a ZONEKEEPER_PUBLIC_URL with https://")
    return wanted


def system_apps(built_in: list[str]) -> list[str]:
    extra = [name for part in os.environ.get("ZONEKEEPER_SYSTEMS", "").split(",") if (name := part.strip())]
    for name in extra:
        try:
            spec = find_spec(name)
        except ImportError:
            spec = None
        if spec is None or spec.submodule_search_locations is None:
            raise ImproperlyConfigured(f"ZONEKEEPER_SYSTEMS names {name!r}, which is no installed package.")
    return list(dict.fromkeys([*built_in, *extra]))


def log_format() -> str:
    chosen = os.environ.get("ZONEKEEPER_LOG_FORMAT") or "plain"
    if chosen not in ("plain", "json"):
        raise ImproperlyConfigured("ZONEKEEPER_LOG_FORMAT must be plain or json.")
    return chosen


def machine_time_zone() -> str:
    try:
        return tzlocal.get_localzone_name() or "UTC"
    except (LookupError, ValueError):
        return "UTC"


def package_dir(name: str) -> Path:
    """Where a package lies, without importing it."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ImproperlyConfigured(f"The package {name} is not installed.")
    return Path(spec.origin).parent
