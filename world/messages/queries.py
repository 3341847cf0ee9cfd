"""What phones store of the timed messages, and how many phones a message would reach."""

from typing import NotRequired

from django.db.models import Count, Q
from django.utils import timezone
from typing_extensions import TypedDict

from world.engine.things import encode, tag_of
from world.messages.models import TimedMessage, awaited_in
from world.models import Game, Player


class PlanVersion(TypedDict):
    # Changes when `GET planned-messages` must be read again. Absent if no message is for no signal.
    plannedMessagesVersion: NotRequired[str]


class Reach(TypedDict):
    # The players who have opened their PDA, and have neither left nor lost their access.
    count: int
    outOfReach: int


def _for_phones(game: Game) -> list[TimedMessage]:
    marked = TimedMessage.objects.filter(game=game, offline=True).exclude(state=TimedMessage.State.MISSED)
    return [one for one in marked if not game.over_since(one.at)]


def planned_for(player: Player) -> list[TimedMessage]:
    return [
        one
        for one in _for_phones(player.game)
        if one.state == TimedMessage.State.WAITING
        and (not one.team_ids or str(player.team_id) in one.team_ids)
    ]


def plan_version(game: Game) -> PlanVersion:
    """Sending a message leaves it as it is, or every phone would ask for the plan at that moment."""
    plan = [(one.planned_id(game), one.urgent, one.team_ids) for one in _for_phones(game)]
    return {"plannedMessagesVersion": tag_of(encode(plan))} if plan else {}


def reach_in(game: Game) -> Reach:
    players = awaited_in(game.pk).exclude(first_opened_at=None)
    reachable = Q(phone__reachable_until__gt=timezone.now())
    counts = players.aggregate(count=Count("pk"), reached=Count("pk", filter=reachable))
    return {"count": counts["count"], "outOfReach": counts["count"] - counts["reached"]}
