from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps


class GameConfig(AppConfig):
    name = "game"


class GameMasterAdminConfig(admin_apps.AdminConfig):
    default_site = "game.admin_site.GameMasterSite"
