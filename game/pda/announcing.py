"""Who is shown the notice of an event."""

from collections.abc import Iterable
from uuid import UUID

from game.pda.board import Board
from game.pda.grid import Grid
from game.pda.outbox import Outbox
from game.pda.viewer import Viewer
from world.engine.things import Thing, message
from world.models import Event

NOTICE_METERS = 200


def announce(
    events: list[Event], board: Board, viewers: dict[UUID, Viewer], located: Grid[Viewer], outbox: Outbox
) -> None:
    """Each notice is encoded once, and nobody is told the same twice in a step."""
    told_all = set()
    for event in events:
        if "notice" not in event.data:
            continue
        about = {"about": event.data["about"]} if "about" in event.data else {}
        notice = message("notice", text=event.data["notice"], event=event.kind, **about)
        audience = _audience_of(event, board.things.get((event.subject, event.subject_id)), viewers, located)
        if audience is None:
            if notice not in told_all:
                told_all.add(notice)
                outbox.tell_all(notice)
            continue
        for viewer in audience:
            if notice not in outbox[viewer]:
                outbox[viewer].append(notice)


def _audience_of(
    event: Event, thing: Thing | None, viewers: dict[UUID, Viewer], located: Grid[Viewer]
) -> list[Viewer] | None:
    """None for all. Unless they are named, only those near it hear of a marker, and only a thing's teams."""
    recipients = event.recipients
    named = [viewers[player_id] for player_id in recipients.players if player_id in viewers]
    if not recipients.everyone and not recipients.teams:
        return named
    others: Iterable[Viewer]
    if "marker" in event.data:
        near = located.within(thing.vector, NOTICE_METERS) if thing and thing.vector else ()
        others = (viewer for viewer in near if thing and viewer.sight.hears_of(thing))
    elif thing and thing.teams:
        others = (viewer for viewer in viewers.values() if viewer.team in thing.teams)
    elif recipients.everyone:
        return None
    else:
        others = viewers.values()
    return named + [viewer for viewer in others if viewer.is_among(recipients)]
