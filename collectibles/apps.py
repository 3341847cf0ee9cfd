from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class CollectiblesConfig(AppConfig):
    name = "collectibles"
    verbose_name = _("Rooms")
