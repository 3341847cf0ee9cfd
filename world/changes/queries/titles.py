from django.utils.translation import gettext as _

from world.engine.systems import event_label
from world.models import Change


def title_of(change: Change) -> str:
    """Such as "Artifact deleted: Moonlight, Bolt, Droplet and 2 more"."""
    action = change.action or event_label(change.event_kind or "game.edited")
    if change.kind == Change.Kind.IMPORT:
        action = event_label("import.loaded")
    names = ", ".join(one["name"] for one in change.subjects)
    if (more := change.count - len(change.subjects)) > 0:
        names = _("%(names)s and %(count)d more") % {"names": names, "count": more}
    return f"{action}: {names}" if names else action
