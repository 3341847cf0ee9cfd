"""Collectible configs: TOML, and an older server's room files and evolution rules."""

from django.core.exceptions import ValidationError
from django.utils.functional import lazy
from django.utils.translation import gettext as _

from collectibles import rules
from collectibles.actions import loading
from collectibles.files import ini_configs, toml_config, toml_export
from collectibles.models import EvolutionRule, Room
from world.files.roles import Files, Format, SetUpRows
from world.files.text import MAX_MEGABYTES
from world.models import Game


def _help() -> str:
    return _(
        "Rooms, collectibles and evolution rules, as TOML, as room files such as 100.default, or as "
        "evolvingCollectibles.data; up to %(max_megabytes)s MB each. A file replaces what a file of the same "
        "name defined before. Running timers are kept."
    ) % {"max_megabytes": MAX_MEGABYTES}


CONFIGS = Format(
    name="collectibles",
    plural="collectible configs",
    readers={".toml": toml_config.read, ".default": ini_configs.read_room, ".data": ini_configs.read_rules},
    load=loading.load,
    writers={".toml": toml_export.write},
    help=lazy(_help, str)(),
    model=Room,
    loaded_at_start="collectibles.toml",
)


class RoomRows(SetUpRows):
    def complete(self, row: Room) -> None:
        size = row.picture_size
        if size is not None and not (len(size) == 2 and all(type(side) is int and side > 0 for side in size)):
            raise ValidationError({"picture_size": _("This value is not valid.")})


class RuleRows(SetUpRows):
    def check(self, game: Game) -> None:
        all_rules = EvolutionRule.objects.filter(game=game)
        for loop in rules.find_loops(dict(all_rules.values_list("item_id", "becomes_id"))):
            names = dict(all_rules.values_list("item_id", "item__name"))
            chain = " → ".join(names[item_id] for item_id in [*loop, loop[0]])
            raise ValidationError(_("That would make a loop: %(chain)s.") % {"chain": chain})


FILES = Files(formats=[CONFIGS], set_up={Room: RoomRows(), EvolutionRule: RuleRows()})
