"""A colour for a new team."""

import re
from collections.abc import Iterable
from colorsys import hsv_to_rgb
from itertools import chain, count

from world.models import Team

# In the order in which they are given out, each with what a team of that colour may be called.
COLORS = {
    "#1f77b4": r"blues?|blau(e[rsn]?)?|син(ій|я|і)",
    "#d62728": r"reds?|rot(e[rsn]?)?|червон(ий|а|і)",
    "#2ca02c": r"greens?|grün(e[rsn]?)?|зелен(ий|а|і)",
    "#ff7f0e": r"orange|помаранчев(ий|а|і)",
    "#9467bd": r"purple|violett?|lila|фіолетов(ий|а|і)",
    "#17becf": r"cyan|türkis|блакитн(ий|а|і)",
    "#e377c2": r"pink|rosa|рожев(ий|а|і)",
    "#8c564b": r"brown|braun|коричнев(ий|а|і)",
    "#e6c619": r"yellow|gelb(e[rsn]?)?|жовт(ий|а|і)",
}
# Hues this far apart never repeat.
GOLDEN_TURN = 0.381966


def named_color(name: str) -> str | None:
    return next((color for color, words in COLORS.items() if re.search(rf"(?i)\b({words})\b", name)), None)


def free_color(others: Iterable[Team], name: str = "") -> str:
    """One that none of the others has. "Team Red" is red, if it can be."""
    taken = {team.color.lower() for team in others}
    mixed = (hsv_to_rgb(step * GOLDEN_TURN % 1, 0.8, 0.6) for step in count())
    spare = ("#" + bytes(round(255 * part) for part in color).hex() for color in mixed)
    return next(color for color in chain([named_color(name)], COLORS, spare) if color and color not in taken)
