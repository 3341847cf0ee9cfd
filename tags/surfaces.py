from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from tags.models import Tag, with_claims
from tags.views import sheets
from world.surfaces.audience import audience_of
from world.surfaces.console import Console, Layer, Row, row
from world.surfaces.options import Option
from world.surfaces.pages import Page, Pages
from world.surfaces.pda import Pda


def _rows(tags: QuerySet[Tag]) -> Iterator[Row]:
    for tag in with_claims(tags).select_related("phase"):
        yield row(
            tag,
            number=tag.number,
            note=tag.note,
            item=tag.item and tag.item.name,
            xp=tag.xp,
            forEveryone=tag.mode == Tag.Mode.PER_PLAYER,
            finders=tag.finders,
            **audience_of(tag),
        )


PAGES = Pages(
    options=(
        Option(
            "tags",
            _("Printed tags"),
            _("QR codes to hang up, which players scan for a reward, with no GPS and no signal."),
            models=("tags.Tag",),
        ),
    ),
    admin=(Page("check-in/tags/", sheets, "tag-sheets"),),
)
CONSOLE = Console(
    layers=(Layer("tag", Tag, _rows),),
    scripts=("tags/console.js",),
    styles=("tags/console.css",),
    unlisted_events=("tag.created",),
)
PDA = Pda(
    scripts=("tags/pda.js",),
    styles=("tags/pda.css",),
    # Only these can change `hasTags`. An event about one tag has the subject "tag".
    sweeping_subjects=("tags",),
)
