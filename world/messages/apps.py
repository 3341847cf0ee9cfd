from django.apps import AppConfig


class MessagesConfig(AppConfig):
    name = "world.messages"
    label = "world_messages"
