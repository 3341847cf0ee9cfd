"""Where GPS is poor, a player scans the point's sign and holds a button."""

from datetime import timedelta

from django.utils.translation import gettext as _

from control_points import queries
from control_points.actions.capturing import settle, settle_soon
from control_points.actions.presence import SILENCE
from control_points.models import ControlPoint, SignHold
from world.access import tokens
from world.actions.playing import GATE, turn_of
from world.engine.lock import Lock
from world.engine.refusals import Code, Refusal
from world.engine.timers import only_if_due
from world.geo.geometry import distance
from world.models import Player
from world.sessions.guessing import GuessLimit
from world.tracking.positions import track_of

HOLD_LASTS = timedelta(seconds=8)
# Signs hang where GPS errs without saying so. This only keeps a photo of one from working across the field.
GPS_ERROR_METERS = 75
GUESSES = GuessLimit("control point code", misses=10, window=timedelta(minutes=1))


def hold_sign(*, player: Player, code: str) -> ControlPoint:
    with turn_of(player) as (lock, player):
        point = _point_with(lock, player, tokens.tidy_code(code))
        only_if_due(settle)(lock, point)
        _let_go(lock, player, unless_at=point)
        SignHold(player=player, point=point, until=lock.now + HOLD_LASTS).save()
        settle(lock, point)
    return point


def release_sign(*, player: Player) -> None:
    with turn_of(player, despite=GATE) as (lock, player):
        _let_go(lock, player)


def _let_go(lock: Lock, player: Player, unless_at: ControlPoint | None = None) -> None:
    for hold in SignHold.objects.filter(player=player).exclude(point=unless_at):
        settle_soon(lock, str(hold.point_id))
        hold.delete()


def _point_with(lock: Lock, player: Player, code: str) -> ControlPoint:
    GUESSES.check(player.pk)
    point = queries.points_in(lock.game.pk).filter(sign_code=code).first()
    if point is None:
        GUESSES.count_miss(player.pk)
        raise Refusal(Code.WRONG_CODE, _("No control point has that code."))
    if not point.is_in_play:
        raise Refusal(Code.NOT_AVAILABLE, _("This control point is not in play now."))
    if player.team_id is None:
        raise Refusal(Code.NOT_AVAILABLE, _("Only a team can capture a control point, and you are in none."))
    if (track := track_of(player.pk)) and lock.now - track.believed.at <= SILENCE:
        fix = track.believed.fix
        if distance(fix.place, point.place) > point.radius_meters + fix.accuracy + GPS_ERROR_METERS:
            raise Refusal(Code.TOO_FAR, _("Your GPS shows you far from this control point."))
    return point
