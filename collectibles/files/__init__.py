"""Collectible configs: TOML, and an older server's room files and evolution rules."""

from django.utils.functional import lazy
from django.utils.translation import gettext as _

from collectibles.actions import loading
from collectibles.files import ini_configs, toml_config, toml_export
from world.files.roles import Files, Format
from world.files.text import MAX_MEGABYTES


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
    loaded_at_start="collectibles.toml",
)

FILES = Files(formats=[CONFIGS])
