from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class SpawnsConfig(AppConfig):
    name = "spawns"
    verbose_name = _("NPCs")
