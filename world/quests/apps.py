from django.apps import AppConfig


class QuestsConfig(AppConfig):
    name = "world.quests"
    label = "world_quests"
