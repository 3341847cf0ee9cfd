from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from world.actions.editing import assign, current
from world.crew.models import CrewPosition
from world.engine.lock import locked
from world.engine.refusals import AccessEnded
from world.geo.fixes import Fix
from world.models import CrewMember, Game
from world.sessions.known_roles import require_known

MOST_MEMBERS = 200
OLDEST_FIX = timedelta(days=1)


def add_member(*, game: Game, name: str, role: str, by: str = "") -> CrewMember:
    require_known(role)
    with locked(game.pk, by=by) as lock:
        if game.crew.count() >= MOST_MEMBERS:
            raise ValidationError(_("A crew has at most %d members.") % MOST_MEMBERS)
        member = CrewMember(game=lock.game)
        assign(lock, member, {"name": name, "role": role})
        member.issue_token()
        member.save(force_insert=True)
        lock.emit("crew.added", member, role=role)
    return member


def edit_member(*, member: CrewMember, by: str = "", **values: Any) -> CrewMember:
    if "role" in values:
        require_known(values["role"])
    with locked(member.game_id, by=by) as lock:
        member = current(lock, member)
        if changed := assign(lock, member, values):
            member.save()
            lock.emit("crew.edited", member, role=member.role)
        if "role" in changed:
            # The new role may have no console on which to stop sharing it.
            CrewPosition.objects.filter(member=member).delete()
    return member


def revoke_member(*, member: CrewMember, by: str = "") -> CrewMember:
    """End their card, sessions and sockets."""
    with locked(member.game_id, by=by) as lock:
        member = current(lock, member)
        member.token_fingerprint = member.code_fingerprint = ""
        member.save()
        CrewPosition.objects.filter(member=member).delete()
        lock.emit("crew.revoked", member)
    return member


def reissue_member(*, member: CrewMember, by: str = "") -> CrewMember:
    """A new card, which ends the old one with its sessions and sockets."""
    with locked(member.game_id, by=by) as lock:
        member = current(lock, member)
        member.issue_token()
        member.save()
        CrewPosition.objects.filter(member=member).delete()
        lock.emit("crew.reissued", member)
    return member


def remove_member(*, member: CrewMember, by: str = "") -> None:
    with locked(member.game_id, by=by) as lock:
        member = current(lock, member)
        lock.emit("crew.removed", member)
        member.delete()


def share_position(*, member: CrewMember, fix: Fix) -> None:
    """Like a player's fix it leaves no event. One that arrives after a newer one is dropped."""
    with locked(member.game_id) as lock:
        if not CrewMember.objects.filter(pk=member.pk, token_fingerprint=member.token_fingerprint).exists():
            raise AccessEnded
        at = lock.now - timedelta(seconds=min(fix.age_seconds, OLDEST_FIX.total_seconds()))
        if not CrewPosition.objects.filter(member=member, at__gt=at).exists():
            CrewPosition(member=member, **fix.place._asdict(), accuracy=fix.accuracy, at=at).save()


def stop_sharing_position(*, member: CrewMember) -> None:
    with locked(member.game_id):
        CrewPosition.objects.filter(member=member).delete()
