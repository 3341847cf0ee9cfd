from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ControlPointsConfig(AppConfig):
    name = "control_points"
    verbose_name = _("Control points")
