from django.apps import AppConfig


class AreasConfig(AppConfig):
    name = "world.areas"
    label = "world_areas"
