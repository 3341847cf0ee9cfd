"""The quests that would lose the last spawn of what they ask for."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django.apps import apps
from django.db.models import Q
from django.utils.translation import gettext as _

from world.engine import systems
from world.engine.row_images import among, is_set_up, links, target_of
from world.models import Game, Item
from world.models.purposes import purpose_of, rows_in_game, set_up_models
from world.models.quests import ObjectiveTargets
from world.quests.models import Objective

Going = Mapping[Any, Collection[Any]]


def losing_supply(game: Game, going: Going) -> Iterator[str]:
    objectives = Objective.objects.filter(quest__game=game).select_related("quest", "item", "foe")
    asked: list[tuple[Any, Any]] = [
        (one.quest, one.item or one.foe)
        for one in objectives.filter(Q(item__isnull=False) | Q(foe__isnull=False))
    ]
    for model in (one for one in set_up_models() if issubclass(one, ObjectiveTargets)):
        for link in (one for one in links(model).values() if target_of(one) is Item):
            rows = rows_in_game(model, game.pk).select_related("objective__quest", link.name)
            asked += [(row.objective.quest, getattr(row, link.name)) for row in rows]
    lost = _supplied(game, going, by_those=True) if asked else set()
    if any(str(target.pk) in lost for _quest, target in asked):
        lost -= _supplied(game, going, by_those=False)
    for quest, target in asked:
        if str(target.pk) in lost and quest.pk not in going.get(type(quest), ()):
            text = _("The quest “%(quest)s” asks for %(target)s, and would lose its last spawn of it.")
            yield text % {"quest": quest, "target": target}


def _supplied(game: Game, going: Going, *, by_those: bool) -> set[str]:
    """The ids of all that the spawns lead to: their types, a pool's types, an NPC's loot."""
    found: set[str] = set()
    kinds = {model for part in systems.parts("rehearsal") for model in part.models.values()}
    waiting: list[tuple[Any, Any]] = [
        (
            model,
            set(rows_in_game(model, game.pk).values_list("pk", flat=True))
            if not by_those
            else going.get(model, ()),
        )
        for model in kinds
    ]
    for model, keys in waiting:
        keys = keys if by_those else set(keys) - set(going.get(model, ()))
        weights = getattr(purpose_of(model), "weights", {})
        targets = {
            name: target_of(link) for name, link in links(model).items() if target_of(link) is not Game
        }
        targets = {name: one for name, one in targets.items() if is_set_up(one)}
        targets |= {name: apps.get_model(label) for name, label in weights.items()}
        reached: dict[Any, set[Any]] = defaultdict(set)
        for rows in among(model, keys) if targets else ():
            for row in rows.values(*targets):
                for name, value in row.items():
                    reached[targets[name]].update(value if name in weights else filter(None, [value]))
        for target, its_keys in reached.items():
            if new := {key for key in its_keys if f"{target._meta.label} {key}" not in found}:
                found.update(text for key in new for text in (str(key), f"{target._meta.label} {key}"))
                waiting.append((target, {target._meta.pk.to_python(key) for key in new}))
    return found
