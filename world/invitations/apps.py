from django.apps import AppConfig


class InvitationsConfig(AppConfig):
    name = "world.invitations"
    label = "world_invitations"
