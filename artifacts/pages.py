from django.utils.translation import gettext_lazy as _

from artifacts.analytics import analytics
from world.surfaces.pages import Link, Page, Pages

PAGES = Pages(
    admin=(Page("analytics/", analytics, "analytics"),),
    menu=(Link(_("Artifacts"), "admin:artifacts_artifact_changelist"),),
    reports=(Link(_("Analytics"), "admin:analytics"),),
)
