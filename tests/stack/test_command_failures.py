"""A command that fails says why on standard error, in a few plain lines."""

import socket

import pytest

from tests.support.services import HOST


@pytest.fixture
def dead_port():
    """Reserved, so that nothing else can answer there, but not listening."""
    with socket.socket() as reserved:
        reserved.bind((HOST, 0))
        yield reserved.getsockname()[1]


def complaint(server, *args, **env):
    server.env |= env
    result = server.command(*args, check=False)
    assert result.returncode != 0
    assert result.stdout == ""
    assert "Traceback" not in result.stderr
    assert len(result.stderr.splitlines()) <= 4
    return result.stderr


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["creategame", "not a slug!"], "letters, numbers"),
        (["creategame", "first"], "already exists"),
        (["creategame", "raid", "--time-zone", "Mars/Olympus"], "time zone"),
        (["createtoken", "frist"], "There is no game 'frist'. The games are: first."),
        (["serve", "--port", "70000"], "Cannot listen"),
    ],
)
def test_bad_arguments(server, args, words):
    assert words in complaint(server, *args)


def test_a_port_in_use(server):
    with socket.create_server((HOST, server.port)):
        assert "choose another with --port" in complaint(server, "serve", "--port", str(server.port))


@pytest.mark.parametrize(
    ("name", "url", "words"),
    [
        ("DATABASE_URL", "postgres://gm:hunter2@{address}/zone", "Connection refused"),
        ("DATABASE_URL", "mysql://gm:hunter2@{address}/zone", "must start with postgres://"),
        ("DATABASE_URL", "postgres://gm:hunter2@{address}x/zone", "DATABASE_URL cannot be read"),
        ("REDIS_URL", "redis://:hunter2@{address}", "Redis cannot be used"),
        ("REDIS_URL", "redis://:hunter2@{address}x", "Redis cannot be used"),
        ("REDIS_URL", "{address}", "must start with redis://"),
    ],
)
def test_a_url_that_is_bad_or_leads_nowhere(server, dead_port, name, url, words):
    env = {name: url.format(address=f"{HOST}:{dead_port}")}
    message = complaint(server, "serve", "--port", str(server.port), **env)
    assert words in message
    assert "hunter2" not in message


def test_a_damaged_database(server):
    (server.data_dir / "zonekeeper.sqlite3").write_text("These are not the bytes of a database. " * 9)
    assert "The database cannot be used" in complaint(server, "createtoken", "first")


def test_a_data_folder_that_cannot_be_made(server):
    folder = str(server.data_dir / "secret-key" / "data")
    assert "Set ZONEKEEPER_DATA_DIR" in complaint(server, "creategame", "raid", ZONEKEEPER_DATA_DIR=folder)
