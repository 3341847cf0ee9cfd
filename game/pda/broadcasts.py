"""The last messages that a GM has sent to everyone or to teams."""

from collections.abc import Iterable, Iterator
from operator import itemgetter

from game.pda.board import NO_TEAM
from game.pda.viewer import Viewer
from world.engine.things import encode
from world.messages.models import GmMessage, Message

MESSAGES_KEPT = 5

# By audience.
Broadcasts = dict[str, list[GmMessage]]


def read_broadcasts(game_id: int) -> Broadcasts:
    sent = Message.objects.filter(game_id=game_id, player=None).order_by("-pk")
    newest = list(sent[:MESSAGES_KEPT])
    # The fifth last to everyone may be a long way back, and no team needs what is older.
    found: Broadcasts = {NO_TEAM: []}
    for message in sent if any(one.team_ids for one in newest) else newest:
        for team in message.team_ids or (NO_TEAM,):
            if len(found.setdefault(team, [])) < MESSAGES_KEPT:
                found[team].append(message.describe())
        if len(found[NO_TEAM]) == MESSAGES_KEPT:
            break
    return {team: _last(own, found[NO_TEAM] if team else []) for team, own in found.items()}


def hand_out(broadcasts: Broadcasts, viewers: Iterable[Viewer]) -> Iterator[Viewer]:
    """Those whose messages have changed. All of a team who have none of their own share one encoding."""
    shared = {team: encode(messages) for team, messages in broadcasts.items()}
    for viewer in viewers:
        own, team = viewer.sheet.messages, viewer.team if viewer.team in shared else NO_TEAM
        text = encode(_last(own, broadcasts[team])) if own else shared[team]
        if text != viewer.messages_json:
            viewer.messages_json = text
            yield viewer


def _last(some: list[GmMessage], others: list[GmMessage]) -> list[GmMessage]:
    return sorted([*some, *others], key=itemgetter("id"))[-MESSAGES_KEPT:]
