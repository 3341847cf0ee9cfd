import json
import logging
import sys
import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from game import health, logs
from tests.support.services import HOST, free_port
from world.models import Heartbeat

pytestmark = pytest.mark.django_db


def test_the_first_tick_is_waited_for_and_a_missing_or_old_one_is_unwell(client, monkeypatch, settings):
    # Or a backup that an earlier test left due would be a problem too.
    settings.BACKUP_MINUTES = 0
    health.note_start()
    assert client.get("/healthz").status_code == 200
    monkeypatch.setattr(health, "_started", float("-inf"))
    assert client.get("/healthz").json()["problems"] == ["tick"]
    for age, status in ((60, 503), (0, 200)):
        Heartbeat(pk=1, at=timezone.now() - timedelta(seconds=age)).save()
        response = client.get("/healthz")
        assert response.status_code == status
        assert response.json()["tickAgeSeconds"] >= age and response.json()["time"]


def test_a_missing_redis_is_named(client, settings):
    health.note_start()
    settings.REDIS_URL = f"redis://{HOST}:{free_port()}/0"
    response = client.get("/healthz")
    assert (response.status_code, response.json()["problems"]) == (503, ["redis"])


def test_a_window_that_takes_no_output_holds_up_nobody(monkeypatch):
    released, written, window = threading.Event(), [], logging.Handler()
    window.emit = lambda record: written.append((released.wait(10), record.getMessage()))
    monkeypatch.setattr(logging.root, "handlers", [window])
    with logs.never_blocking():
        logging.getLogger("game").warning("Spawned")
        released.set()
    assert written == [(True, "Spawned")]


def test_a_log_record_forges_no_line_and_shows_no_token():
    text = "/join/SECRET/ /crew/SECRET/ /actor/SECRET/life\r\nERROR forged\u2028ERROR too"
    try:
        raise ValueError(text)
    except ValueError:
        record = logging.makeLogRecord({"msg": "at %s", "args": (text,), "exc_info": sys.exc_info()})
    structured, plain = logs.JsonFormatter().format(record), logs.PlainFormatter().format(record)
    logging.captureWarnings(False)
    assert len(structured.splitlines()) == 1
    assert "/actor/[token]/life" in json.loads(structured)["exception"]
    assert all(line.startswith("  ") for line in plain.splitlines()[1:])
    assert "SECRET" not in structured + plain
