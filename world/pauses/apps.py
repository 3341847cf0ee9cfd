from django.apps import AppConfig


class PausesConfig(AppConfig):
    name = "world.pauses"
    label = "world_pauses"
