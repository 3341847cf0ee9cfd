"""What a GM does to templates and spawn points."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.utils.translation import gettext as _

from spawns.actions import lifecycle
from spawns.models import Npc, NpcTemplate, SpawnPoint
from world.actions.areas import require_allowed
from world.actions.editing import assign, current
from world.engine.batches import long_work
from world.engine.changes import recording
from world.engine.cloning import Cloning
from world.engine.lock import Lock, locked
from world.geo.geometry import Place
from world.models import Change, Game, Job


def save_template(*, template: NpcTemplate, by: str = "", **values: Any) -> NpcTemplate:
    """Create the template if it is unsaved, else edit it. Live NPCs keep their hit points."""
    with locked(template.game_id, by=by) as lock:
        is_new = template._state.adding
        template = template if is_new else current(lock, template)
        assign(lock, template, values)
        template.save()
        lock.emit("foe.created" if is_new else "foe.edited", template)
    return template


def delete_template(*, template: NpcTemplate, by: str = "") -> None:
    with locked(template.game_id, by=by) as lock:
        lock.emit("foe.deleted", template)
        template.delete()


def create_point(
    *, game: Game, place: Place, enabled: bool = True, by: str = "", **values: Any
) -> SpawnPoint:
    with locked(game.pk, by=by) as lock:
        point = SpawnPoint(game=lock.game, enabled=enabled)
        assign(lock, point, values | place._asdict())
        require_allowed(lock, place)
        point.issue_token()
        point.save(force_insert=True)
        lock.emit("npc.point_created", point)
        if enabled:
            lifecycle.spawn(lock, point)
    return point


def edit_point(*, point: SpawnPoint, place: Place | None = None, by: str = "", **values: Any) -> SpawnPoint:
    """A running timer keeps its deadline, and a live NPC stays unless the template changes."""
    with _changing(point, by) as (lock, point):
        changed = assign(lock, point, values | (place._asdict() if place else {}))
        if not changed:
            return point
        if changed & {"latitude", "longitude"}:
            require_allowed(lock, point.place)
        point.save()
        lock.emit("npc.point_edited", point, fields=sorted(changed))
        if "schedule" in changed:
            lifecycle.settle(lock, point)
        npc = point.live_npc()
        if npc and "template" in changed:
            lifecycle.clear(lock, point)
            lifecycle.spawn(lock, point)
        elif npc and point.played_by_actor and "played_by_actor" in changed:
            lifecycle.give_code(npc)
    return point


def delete_point(*, point: SpawnPoint, by: str = "") -> None:
    with _changing(point, by) as (_lock, point):
        delete_points(points=[point])


def delete_points(*, points: Sequence[SpawnPoint], by: str = "") -> None:
    """Of one game, and read under its lock."""
    with locked(points[0].game_id, by=by) as lock:
        live = dict(Npc.objects.filter(point__in=points, alive=True).values_list("point_id", "pk"))
        for point in points:
            if point.pk in live:
                lifecycle.note_removal(lock, point, live[point.pk])
            lock.emit("npc.point_deleted", point)
        SpawnPoint.objects.filter(pk__in=[point.pk for point in points]).only("pk").delete()


def respawn_now(*, point: SpawnPoint, by: str = "") -> bool:
    """False if the point is occupied or disabled."""
    with _changing(point, by) as (lock, point):
        return point.enabled and lifecycle.spawn(lock, point)


def respawn_all(*, game: Game, by: str = "") -> int:
    """A new NPC at every enabled point, in place of any that lives. Nobody is paid."""
    points, spawned = SpawnPoint.objects.filter(game=game), 0
    job = Job(title=_("Respawning every NPC"), advice=_("Do it again."))
    with recording(game.pk, Change.Kind.ACTION, job.title), long_work(game.pk, job, by=by) as work:
        for point in work.rows(points.select_related("template"), list(points.values_list("pk", flat=True))):
            lifecycle.clear(work.lock, point)
            spawned += point.enabled and lifecycle.spawn(work.lock, point)
    return spawned


def kill(*, point: SpawnPoint, by: str = "") -> bool:
    """A death like any other, but nobody is paid. False if there was no NPC."""
    with _changing(point, by) as (lock, point):
        if npc := point.live_npc():
            lifecycle.die(lock, point, npc, None)
        return npc is not None


def set_enabled(*, point: SpawnPoint, enabled: bool, by: str = "") -> bool:
    """Disabling takes the NPC and the timer away; enabling spawns at once. False if nothing changed."""
    with _changing(point, by) as (lock, point):
        if point.enabled == enabled:
            return False
        point.enabled = enabled
        lock.emit("npc.point_enabled" if enabled else "npc.point_disabled", point)
        lifecycle.clear(lock, point)
        if enabled:
            lifecycle.spawn(lock, point)
        return True


def reissue_actor_link(*, point: SpawnPoint, by: str = "") -> bool:
    with _changing(point, by) as (lock, point):
        if not point.played_by_actor:
            return False
        point.issue_token()
        point.save()
        if npc := point.live_npc():
            lifecycle.give_code(npc)
        lock.emit("npc.actor_link_reissued", point)
        return True


def clone_points(cloning: Cloning) -> None:
    cloning.copy_all(NpcTemplate)
    for original in cloning.each(SpawnPoint.objects.filter(game=cloning.source).order_by("created_at")):
        point = cloning.draft(original)
        point.issue_token()
        point.save()
        if point.enabled:
            lifecycle.spawn(cloning.lock, point)


def restart_point(lock: Lock, point: SpawnPoint) -> None:
    """Its NPCs have been deleted, unless a tick has already brought a new one."""
    point.kill_count = 0
    lifecycle.clear(lock, point)
    if point.enabled:
        lifecycle.spawn(lock, point)


@contextmanager
def _changing(point: SpawnPoint, by: str) -> Iterator[tuple[Lock, SpawnPoint]]:
    with locked(point.game_id, by=by) as lock:
        point = current(lock, point)
        lifecycle.settle_if_due(lock, point)
        yield lock, point
