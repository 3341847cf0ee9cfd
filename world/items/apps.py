from django.apps import AppConfig


class ItemsConfig(AppConfig):
    name = "world.items"
    label = "world_items"
