from django.apps import AppConfig


class TrailsConfig(AppConfig):
    name = "world.trails"
    label = "world_trails"
