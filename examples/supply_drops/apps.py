from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class SupplyDropsConfig(AppConfig):
    name = __name__.removesuffix(".apps")
    verbose_name = _("Supply drops")
