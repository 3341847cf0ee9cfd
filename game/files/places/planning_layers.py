"""The folders or layers of files, and what each is likely to be."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from game.files.places.found import Found, FoundPoint, FoundShape
from game.files.places.planning_choices import AreaRole, LayerChoice, layer_key
from world.rules.names import name_key

# How the words of a layer's name begin, in English, German and Ukrainian. The first match wins.
_WORDS = {
    AreaRole.NO_GO: "no.?go|off.?limits|out of|forbid|danger|lake|pond|water|river|private|sperr|verbot|"
    "gefahr|see\\b|teich|wasser|privat|заборон|небезп|озер|став|вод|річк",
    AreaRole.ZONE: "respawn|spawn|респаун|відродж",
    AreaRole.BOUNDARY: "bound|border|field|perimeter|grenze|spielfeld|gelände|меж|кордон|поле|полігон",
}
# What map editors call a layer that nobody has named.
_UNNAMED = re.compile(
    r"(untitled.*|unbenannt.*|.*без назви|layer|ebene|шар|points|punkte|точки|waypoints|my places|"
    r"meine orte|temporary places|artifacts|artefakte|артефакти)\s*\d*"
)


class Layer(NamedTuple):
    """Its points, or its outlines: they cannot have the same role."""

    key: str
    name: str
    has_points: bool
    size: int


def layers_in(files: Iterable[Found]) -> list[Layer]:
    things: list[FoundPoint | FoundShape] = []
    for found in files:
        things += [*found.shapes, *found.points]
    # What our own export has marked needs no choice.
    sizes = Counter(
        (layer_key(one), one.layer, isinstance(one, FoundPoint))
        for one in things
        if one.layer and not one.role
    )
    return [Layer(*layer, size) for layer, size in sizes.items()]


def likely_choices(layers: list[Layer], point_role: str) -> dict[str, LayerChoice]:
    """A file's only layer is mostly named after the map, so it suggests no type."""
    choices = {}
    for layer in layers:
        name = name_key(layer.name)
        if layer.has_points and len(layers) > 1:
            choices[layer.key] = LayerChoice(point_role, "" if _UNNAMED.fullmatch(name) else layer.name)
        elif not layer.has_points:
            roles = (role.value for role, words in _WORDS.items() if re.search(rf"\b(?:{words})", name))
            if role := next(roles, ""):
                choices[layer.key] = LayerChoice(role)
    return choices
