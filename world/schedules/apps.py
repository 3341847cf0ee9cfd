from django.apps import AppConfig


class SchedulesConfig(AppConfig):
    name = "world.schedules"
    label = "world_schedules"
