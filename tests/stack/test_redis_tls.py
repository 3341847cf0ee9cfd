"""Each client of a rediss:// address, against a real Redis on loopback."""

import asyncio
import socket
import subprocess

import pytest
import redis
from channels_redis.utils import create_pool, decode_hosts
from kombu.exceptions import OperationalError

from game import environment, health
from game.celery import app
from tests.support.services import HOST, Process, free_port, require


@pytest.fixture(scope="module")
def tls_redis(tmp_path_factory):
    """Its port, and its self-signed certificate, which names only the address."""
    folder, port = tmp_path_factory.mktemp("redis-tls"), free_port()
    make = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext"
    subprocess.run([require("openssl"), *make.split(), f"subjectAltName=IP:{HOST}"], cwd=folder, check=True)
    flags = f"--bind {HOST} --port 0 --tls-port {port} --tls-cert-file cert.pem --tls-key-file key.pem"
    process = Process([require("redis-server"), *flags.split(), "--tls-auth-clients", "no"], cwd=folder)

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex((HOST, port)) == 0

    try:
        process.wait_for(listens, "Redis to listen")
        yield port, folder / "cert.pem"
    finally:
        process.kill()


def by_celery(url):
    with app.connection_for_write(url) as connection:
        connection.ensure_connection(max_retries=0)


def by_channels(url):
    async def ping():
        async with redis.asyncio.Redis.from_pool(create_pool(decode_hosts([url])[0])) as client:
            await client.ping()

    asyncio.run(ping())


def by_health_check(url):
    health._ping_redis()


@pytest.mark.parametrize("connect", [by_celery, by_channels, by_health_check])
def test_the_certificate_and_the_name_are_verified(tls_redis, connect, monkeypatch, settings):
    port, authority = tls_redis

    def attempt(host, query=""):
        monkeypatch.setenv("REDIS_URL", f"rediss://{host}:{port}/0{query}")
        settings.REDIS_URL = environment.redis_url()
        connect(settings.REDIS_URL)

    attempt(HOST, f"?ssl_ca_certs={authority}")
    with pytest.raises((redis.ConnectionError, OperationalError), match=r"self.signed"):
        attempt(HOST)
    with pytest.raises((redis.ConnectionError, OperationalError), match="mismatch"):
        attempt("localhost", f"?ssl_ca_certs={authority}")
