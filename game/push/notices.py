"""Who is told of an event, and in what words. No position leaves this module."""

import json
from collections.abc import Collection, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.utils import translation
from django.utils.translation import gettext as _

from game.pda.announcing import NOTICE_METERS
from game.pda.player_state import read_sheets
from game.pda.quest_books import read_quests
from game.pda.viewer import Viewer
from world.engine.systems import declared
from world.models import Event, Game, Player
from world.tracking import positions

# Any other topic is the subject of a system whose thing has appeared.
MESSAGE = "message"
ROLL_CALL = "roll_call.asked"
MESSAGE_KINDS = ("message.sent", "broadcast.sent", ROLL_CALL)
# A closed PDA sends no fixes, so this is far longer than a fix counts on the map.
POSITION_LIFETIME = timedelta(hours=1)
# At six bytes a character, the most that JSON takes, this fits a push's 4 KB.
BODY_LENGTH = 500


class Notice(NamedTuple):
    topic: str
    event: Event
    player_id: UUID

    @property
    def is_urgent(self) -> bool:
        return self.topic == MESSAGE and bool(self.event.data.get("urgent"))


def notices(
    game: Game, events: list[Event], players: set[UUID], now: datetime, present: Collection[UUID] = ()
) -> Iterator[Notice]:
    """Those who are `present` get only what is urgent."""
    for event in events:
        if event.kind in MESSAGE_KINDS:
            recipients = event.recipients
            told = players.union(present) if event.data.get("urgent") else players
            members = Player.objects.filter(team__in=recipients.teams).values_list("pk", flat=True)
            told = told.intersection(members).union(one for one in told if one in recipients)
            yield from (Notice(MESSAGE, event, player_id) for player_id in told)
    announced = [event for event in events if "marker" in event.data and "notice" in event.data]
    viewers = list(_viewers(game, players, now)) if announced else []
    for system in declared():
        appearances = {event.subject_id: event for event in announced if event.subject == system.subject}
        things = list(system.things(game.pk, appearances)) if appearances else []
        for viewer in viewers:
            player_id = viewer.sheet.player.pk
            near = (thing for thing in things if viewer.meters_to(thing) <= NOTICE_METERS)
            seen = [appearances[thing.key[1]] for thing in near if viewer.sight.hears_of(thing)]
            if seen := [event for event in seen if viewer.is_among(event.recipients)]:
                yield Notice(system.subject, max(seen, key=lambda event: event.number), player_id)


def payload(game: Game, notice: Notice, language: str) -> bytes:
    text = notice.event.data["notice"]
    with translation.override(language):
        if notice.event.kind == ROLL_CALL:
            title, body, tag = _(text), game.name, ROLL_CALL
        elif notice.topic == MESSAGE:
            title, body, tag = _("Message from the game master"), text, f"{MESSAGE}-{notice.event.subject_id}"
            if sender := notice.event.data.get("sender"):
                title = _("Message from your leader %(name)s") % {"name": sender}
        else:
            title, body, tag = _(text), game.name, notice.topic
    fields = {"title": title, "body": shortened(body), "tag": tag, "url": pda_url(notice.player_id)}
    return json.dumps(fields | ({"urgent": True} if notice.is_urgent else {}), ensure_ascii=False).encode()


def shortened(body: str) -> str:
    return body if len(body) <= BODY_LENGTH else body[: BODY_LENGTH - 1] + "…"


def pda_url(player_id: UUID) -> str:
    return f"/pda/?player={player_id}"


def _viewers(game: Game, players: set[UUID], now: datetime) -> Iterator[Viewer]:
    sightings = positions.last_sightings(list(players))
    recent = [player_id for player_id, seen in sightings.items() if now - seen.at <= POSITION_LIFETIME]
    quests = read_quests(game.pk) if game.markers == Game.Markers.QUEST else None
    for player_id, sheet in read_sheets(game.pk, recent).items():
        viewer = Viewer(sheet, wanted=None if quests is None else sheet.quests.needed_targets(quests))
        viewer.stand_at(game, sightings[player_id])
        yield viewer
