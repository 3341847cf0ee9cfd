from django.apps import AppConfig


class RollCallConfig(AppConfig):
    name = "world.roll_call"
    label = "world_roll_call"
