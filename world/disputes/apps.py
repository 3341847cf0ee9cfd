from django.apps import AppConfig


class DisputesConfig(AppConfig):
    name = "world.disputes"
    label = "world_disputes"
