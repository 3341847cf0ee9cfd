from django.utils.translation import gettext_lazy as _

from world.changes import views
from world.surfaces.console import Console
from world.surfaces.pages import Link, Page, Pages

PAGES = Pages(
    admin=(
        Page("changes/", views.recent_changes, "changes"),
        Page("changes/<int:change_id>/undo/", views.undo, "undo-change"),
    ),
    menu=(Link(_("Recent changes"), "admin:changes", lambda game: game.changes.exists()),),
)
CONSOLE = Console(unlisted_events=("change.rewound",))
