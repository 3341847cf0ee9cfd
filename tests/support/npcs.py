from spawns.actions import placing
from spawns.models import Npc, NpcTemplate
from tests.support.api import fix_at
from tests.support.factories import HERE


def make_template(game, name="Dog", **values):
    found = NpcTemplate.objects.filter(game=game, name=name).first()
    values = {"hit_points": 10, "damage_per_attack": 10, "xp": 7, **values}
    return found or placing.save_template(template=NpcTemplate(game=game), name=name, **values)


def make_point(game, place=HERE, template=None, **values):
    return placing.create_point(game=game, place=place, template=template or make_template(game), **values)


def strike(player_api, point, place=None):
    """A blow at the NPC that this copy of the point knows of."""
    return player_api.post("npcs/attack", markerId=str(point.current_npc_id), **fix_at(place or point.place))


def reread(row):
    return type(row).objects.get(pk=row.pk)


def live_count():
    return Npc.objects.filter(alive=True).count()
