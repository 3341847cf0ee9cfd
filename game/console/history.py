"""The history as a spreadsheet, in flat memory however long it is."""

import csv
import io
from collections.abc import Iterator
from functools import cache
from typing import Any

from django.http import HttpRequest
from django.utils.translation import get_language, override

from world.engine.history import details_text
from world.engine.systems import event_label
from world.files.spreadsheets import guard
from world.models import Game
from world.surfaces.streaming import StreamedResponse
from world.surfaces.views import game_page

EVENTS_A_CHUNK = 1000
# Without the byte order mark, Excel does not read it as UTF-8.
HEADINGS = "\ufeffnumber,time,event,about,player,by,details\r\n"
COLUMNS = ("number", "at", "kind", "label", "player_id", "actor", "data")


@game_page
def history_csv(request: HttpRequest, game: Game) -> StreamedResponse:
    headers = {"Content-Disposition": f'attachment; filename="{game.slug}-history.csv"'}
    return StreamedResponse(
        _chunks(game, get_language()), content_type="text/csv; charset=utf-8", headers=headers
    )


def _chunks(game: Game, language: str | None) -> Iterator[str]:
    """Up to the event that was the last when it was asked for."""
    yield HEADINGS
    names: dict[Any, str] = dict(game.players.values_list("pk", "name"))
    zone, in_words = game.zone, cache(event_label)
    for first in range(1, game.last_event_number + 1, EVENTS_A_CHUNK):
        last = min(first + EVENTS_A_CHUNK - 1, game.last_event_number)
        events = game.events.filter(number__range=(first, last)).order_by("number").values_list(*COLUMNS)
        text = io.StringIO()
        # It is written after the view has returned.
        with override(language):
            csv.writer(text).writerows(
                (
                    number,
                    at.astimezone(zone).isoformat(timespec="seconds"),
                    *map(guard, (in_words(kind), label, names.get(player_id, ""), actor, details_text(data))),
                )
                for number, at, kind, label, player_id, actor, data in events
            )
        yield text.getvalue()
