from django.apps import AppConfig


class BriefingsConfig(AppConfig):
    name = "world.briefings"
    label = "world_briefings"
