from django.apps import AppConfig


class PhasesConfig(AppConfig):
    name = "world.phases"
    label = "world_phases"
