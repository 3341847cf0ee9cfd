from django.apps import AppConfig


class CrewConfig(AppConfig):
    name = "world.crew"
    label = "world_crew"
