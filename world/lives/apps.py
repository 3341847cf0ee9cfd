from django.apps import AppConfig


class LivesConfig(AppConfig):
    name = "world.lives"
    label = "world_lives"
