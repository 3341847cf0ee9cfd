from typing import Any

from django.apps import AppConfig, apps
from django.core import checks
from django.db.models.signals import post_migrate
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _

from world.access.roles import GAME_MASTERS_GROUP


class WorldConfig(AppConfig):
    name = "world"
    verbose_name = _("Game")

    def ready(self) -> None:
        post_migrate.connect(_equip_game_masters, sender=self)
        # These import models, which are loaded only now.
        checks.register(import_string("world.checks.declarations.check_systems"), "systems")
        # The checks say what is wrong with the others.
        sound = import_string("world.checks.declarations.well_formed")()
        import_string("world.engine.schedule.complete")(sound)


def _equip_game_masters(**kwargs: Any) -> None:
    try:
        state = kwargs.get("apps", apps)
        groups, permissions = state.get_model("auth.Group"), state.get_model("auth.Permission")
    except LookupError:
        return
    labels = ["world", *import_string("world.engine.systems.app_labels")()]
    for label in labels:
        # Django's own handler may not have run yet.
        import_string("django.contrib.auth.management.create_permissions")(
            apps.get_app_config(label), 0, apps=state
        )
    group, _created = groups.objects.get_or_create(name=GAME_MASTERS_GROUP)
    group.permissions.add(*permissions.objects.filter(content_type__app_label__in=labels))
