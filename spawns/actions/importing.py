"""Creates spawn points in bulk. The import has checked the values, and emits the one event for all."""

from collections.abc import Sequence

from spawns import rules
from spawns.models import Npc, NpcTemplate, SpawnPoint, State
from world.access import tokens
from world.actions.importing import NewSpawn
from world.db.bulk import insert_all
from world.engine.lock import Lock


def ensure_templates(lock: Lock, names: set[str]) -> dict[str, NpcTemplate]:
    templates = {one.name: one for one in NpcTemplate.objects.filter(game=lock.game).order_by("id")}
    # A model that spans two tables cannot be created in bulk.
    for name in names - templates.keys():
        templates[name] = NpcTemplate.objects.create(game=lock.game, name=name)
    return templates


def add_points(lock: Lock, wanted: Sequence[NewSpawn]) -> None:
    """Each enabled point has its NPC at once."""
    points, npcs = [], []
    for template, place, values in wanted:
        point = SpawnPoint(game_id=lock.game.pk, template=template, **place._asdict(), **values)
        point.issue_token()
        points.append(point)
        if point.enabled:
            health = template.hit_points
            npc = Npc(point=point, hit_points=health, max_hit_points=health, spawned_at=lock.now)
            point.state, point.current_npc_id = State.ALIVE, npc.pk
            npcs.append(npc)
    played = [npc for npc in npcs if npc.point.played_by_actor]
    for npc, code in zip(played, _unused_codes(len(played)), strict=True):
        npc.code = code
    insert_all(points)
    insert_all(npcs)


def _unused_codes(count: int) -> set[str]:
    codes: set[str] = set()
    while len(codes) < count:
        drawn = {tokens.new_code(rules.CODE_LENGTH) for _ in range(count - len(codes))}
        codes |= drawn - set(Npc.objects.filter(code__in=drawn).values_list("code", flat=True))
    return codes
