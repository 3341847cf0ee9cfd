"""The steps from a new game to its first players, each ticked by what the game holds."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django.apps import apps
from django.contrib import admin
from django.db.models import Model, Q
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from world.models import Area, Foe, Game, Item, Player
from world.models.purposes import SetUp
from world.rehearsal.records import has_report
from world.surfaces.console import Layer, layers
from world.surfaces.options import all_options, hidden_tables, in_use, with_data
from world.surfaces.pages import Link

# By the options' keys. A game is whole without the extras.
NO_STEP, EXTRAS = {"artifacts", "emissions", "money"}, {"quests", "crew", "briefings", "landmarks"}
WITHOUT_GPS = {"tags", "rooms", "quests", "teams", "crew", "briefings", "story"}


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
    parts, sides = [*_option_steps(game)], [*_side_steps(game, has_players)]
    steps = [*_field_steps(game, has_spawns), *parts, *_last_steps(game, has_players), *sides]
    done = sum(step.is_done for step in steps)
    is_ready = is_playable and all(step.is_done or step.is_optional for step in (*parts, *sides))
    return {"steps": steps, "done": done, "is_open": not is_ready} if done < len(steps) else None


def _spawns() -> list[Layer]:
    """What a GM puts on the map, as against what play leaves there."""
    return [one for one in layers() if isinstance(getattr(one.model, "purpose", None), SetUp)]


def _has_begun(game: Game) -> bool:
    """Trying the game out beforehand is not play."""
    if game.starts_at:
        return game.starts_at <= timezone.now()
    return not game.practice and game.players.filter(Q(xp__gt=0) | Q(bag__isnull=False)).exists()


def _needs_gps(game: Game) -> bool:
    return not in_use(game) or bool(in_use(game) - WITHOUT_GPS)


def _field_steps(game: Game, has_spawns: bool) -> Iterator[Step]:
    if _needs_gps(game):
        hint, is_drawn = _("Draw its boundary, and where nobody may go."), game.areas.exists()
        yield Step(
            "field", _("Mark out the field"), hint, _lists_of(game, [Area]), is_drawn, is_optional=True
        )
    if "artifacts" not in in_use(game):
        return
    kinds = [model for model in apps.get_models() if issubclass(model, Item | Foe)]
    has_types = any(model.objects.filter(game=game).exists() for model in (Item, Foe))
    hint = _("An item type, such as a crystal, is what goes into a bag. One is enough to begin with.")
    yield Step("types", _("Say what can be found"), hint, _lists_of(game, kinds), has_types or has_spawns)
    artifacts = (table for option in all_options() if option.key == "artifacts" for table in option.tables)
    places = [*_lists_of(game, artifacts), Link(_("Import"), "admin:import")]
    hint = _("An artifact is an item that lies on the map. Tap the map, or import a file of places.")
    yield Step("spawns", _("Place artifacts"), hint, places, has_spawns)


def _option_steps(game: Game) -> Iterator[Step]:
    """For what was switched on, and is set up on pages of its own."""
    filled = with_data(game)
    for option in all_options():
        if option.key in game.options and option.tables and option.key not in NO_STEP:
            pages, is_extra = _lists_of(game, option.tables), option.key in EXTRAS
            yield Step(option.key, str(option.label), str(option.text), pages, option.key in filled, is_extra)


def _last_steps(game: Game, has_players: bool) -> Iterator[Step]:
    if "quests" in in_use(game):
        hint, page = _("See whether there is enough for everyone."), Link(_("Rehearsal"), "admin:rehearsal")
        yield Step("rehearsal", _("Rehearse"), hint, [page], has_report(game.pk), is_optional=True)
    check_in = [Link(_("Check-in"), "admin:check-in")]
    tried = Q(last_position__isnull=False) if _needs_gps(game) else Q(first_opened_at__isnull=False)
    yield Step(
        "phones",
        _("Try a phone"),
        _(
            "Check yourself in and scan your card. That opens the PDA, the page on which players play. "
            "It gets the position and the camera only over HTTPS."
        ),
        [Link(_("Connection"), "admin:connection"), *check_in],
        game.players.filter(tried).exists(),
    )
    yield Step(
        "players", _("Check players in"), _("Paste their names and print their cards."), check_in, has_players
    )


def _side_steps(game: Game, has_players: bool) -> Iterator[Step]:
    if "control-points" in game.options:
        hint = _(
            "A player with no team cannot capture. Tick players on their list, and choose “Move to a team”."
        )
        is_done = has_players and not game.players.filter(team=None).exists()
        yield Step("sides", _("Put players in teams"), hint, _lists_of(game, [Player]), is_done)


def _lists_of(game: Game, models: Iterable[type[Model]]) -> list[Link]:
    hidden = hidden_tables(game)
    metas = [model._meta for model in models if admin.site.is_registered(model) and model not in hidden]
    return [
        Link(capfirst(str(meta.verbose_name_plural)), f"admin:{meta.app_label}_{meta.model_name}_changelist")
        for meta in metas
    ]
