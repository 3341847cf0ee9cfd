"""The steps from a new game to its first players, each ticked by what the game holds."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.apps import apps
from django.contrib import admin
from django.db.models import Model, Q
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from world.models import Area, Foe, Game, Item
from world.models.purposes import SetUp
from world.quests.models import Quest
from world.rehearsal.records import has_report
from world.surfaces.console import Layer, layers
from world.surfaces.pages import Link


class Step(NamedTuple):
    key: str
    title: str
    hint: str
    links: list[Link]
    is_done: bool
    is_optional: bool = False


def checklist(game: Game) -> dict[str, Any] | None:
    """None once it has nothing more to say."""
    has_spawns, has_players = any(one.of(game).exists() for one in _spawns()), game.players.exists()
    is_playable = has_spawns and has_players
    if game.over_since(timezone.now()) or (is_playable and _has_begun(game)):
        return None
    steps = _steps(game, has_spawns=has_spawns, has_players=has_players)
    done = sum(step.is_done for step in steps)
    return {"steps": steps, "done": done, "is_open": not is_playable} if done < len(steps) else None


def _spawns() -> list[Layer]:
    """What a GM puts on the map, as against what play leaves there."""
    return [one for one in layers() if isinstance(getattr(one.model, "purpose", None), SetUp)]


def _has_begun(game: Game) -> bool:
    """Trying the game out beforehand is not play."""
    if game.starts_at:
        return game.starts_at <= timezone.now()
    return not game.practice and game.players.filter(Q(xp__gt=0) | Q(bag__isnull=False)).exists()


def _steps(game: Game, *, has_spawns: bool, has_players: bool) -> list[Step]:
    kinds = [model for model in apps.get_models() if issubclass(model, Item | Foe)]
    has_types = any(model.objects.filter(game=game).exists() for model in (Item, Foe))
    check_in = [Link(_("Check-in"), "admin:check-in")]
    return [
        Step(
            "field",
            _("Mark out the field"),
            _("Draw its boundary, and where nobody may go."),
            _lists_of([Area]),
            Area.objects.filter(game=game).exists(),
            is_optional=True,
        ),
        Step(
            "types",
            _("Say what can be found"),
            _("One type is enough to begin with."),
            _lists_of(kinds),
            has_types or has_spawns,
        ),
        Step(
            "spawns",
            _("Place spawns"),
            _("Tap the map, or import a file of places."),
            [*_lists_of(layer.model for layer in _spawns()), Link(_("Import"), "admin:import")],
            has_spawns,
        ),
        Step(
            "quests",
            _("Add quests"),
            _("Give players something to aim for."),
            _lists_of([Quest]),
            Quest.objects.filter(game=game).exists(),
            is_optional=True,
        ),
        Step(
            "rehearsal",
            _("Rehearse"),
            _("See whether there is enough for everyone."),
            [Link(_("Rehearsal"), "admin:rehearsal")],
            has_report(game.pk),
            is_optional=True,
        ),
        Step(
            "phones",
            _("Try a phone"),
            _("Check yourself in and scan your card. Phones give their position only over HTTPS."),
            [Link(_("Connection"), "admin:connection"), *check_in],
            game.players.filter(last_position__isnull=False).exists(),
        ),
        Step(
            "players",
            _("Check players in"),
            _("Paste their names and print their cards."),
            check_in,
            has_players,
        ),
    ]


def _lists_of(models: Iterable[type[Model]]) -> list[Link]:
    metas = [model._meta for model in models if admin.site.is_registered(model)]
    return [
        Link(capfirst(str(meta.verbose_name_plural)), f"admin:{meta.app_label}_{meta.model_name}_changelist")
        for meta in metas
    ]
