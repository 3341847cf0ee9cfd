from base64 import b64encode
from io import BytesIO

import pytest
from PIL import Image

from game.pda import scanning
from tests.support.api import ok
from tests.support.photos import photo_of
from world.access.rates import Rate

LINK = "https://zone.test/pda/#room=7&code=1234"


def body(picture):
    return {"photo": b64encode(picture).decode()}


def png():
    picture = BytesIO()
    Image.new("L", (9, 9)).save(picture, "PNG")
    return picture.getvalue()


def test_a_photo_gives_its_codes(player_api):
    assert ok(player_api.post("scan", **body(photo_of(LINK)))) == {"texts": [LINK]}
    assert ok(player_api.post("scan", **body(photo_of()))) == {"texts": []}


@pytest.mark.parametrize(
    "sent",
    [{"photo": "ü"}, body(b""), body(png()), body(photo_of(LINK)[:2000]), body(photo_of(size=(1601, 8)))],
)
def test_what_is_no_small_jpeg_is_refused(player_api, sent):
    answer = player_api.post("scan", **sent)
    assert answer.status_code == 422
    assert "1600 pixels" in answer.json()["error"]["fields"]["photo"][0]


def test_too_many_photos_slow_only_their_sender(player_api, rival_api, monkeypatch):
    monkeypatch.setattr(scanning, "PHOTOS", Rate(per_second=0, burst=2))
    blank = body(photo_of(size=(8, 8)))
    assert [player_api.post("scan", **blank).status_code for _ in range(3)] == [200, 200, 429]
    assert ok(rival_api.post("scan", **blank)) == {"texts": []}
