from django.apps import AppConfig


class CommandConfig(AppConfig):
    name = "world.command"
    label = "world_command"
