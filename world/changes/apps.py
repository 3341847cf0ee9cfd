from django.apps import AppConfig


class ChangesConfig(AppConfig):
    name = "world.changes"
    label = "world_changes"
