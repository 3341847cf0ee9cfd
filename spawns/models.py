import uuid
from datetime import datetime

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from spawns.rules import JITTER_SECONDS, RESPAWN_SECONDS
from world.geo.geometry import Place
from world.models import Event, Foe, ForTeams, InPhase, Item, Player, Scheduled, Timed
from world.models.fields import range_constraint, within
from world.models.games import MONEY
from world.models.players import LinkHolder
from world.models.purposes import Play, SetUp
from world.quests.models import XP

POINTS = (1, 1_000_000)


class State(models.TextChoices):
    WAITING = "WaitingToSpawn", _("Waiting")
    ALIVE = "Alive", _("Alive")


class NpcTemplate(Foe):
    purpose = SetUp()

    level = models.IntegerField(_("level"), default=1, validators=within((1, 999)))
    hit_points = models.IntegerField(_("hit points"), default=100, validators=within(POINTS))
    damage_per_attack = models.IntegerField(
        _("damage taken per attack"), default=10, validators=within(POINTS)
    )
    xp = models.IntegerField(_("XP for the kill"), default=0, validators=within(XP))
    money = models.IntegerField(_("money for the kill"), default=0, validators=within(MONEY))
    loot = models.ForeignKey(
        Item,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("loot"),
        help_text=_("Goes to the killer, if their bag has room."),
    )

    class Meta:
        verbose_name = _("NPC type")
        verbose_name_plural = _("NPC types")


class SpawnPoint(Scheduled, LinkHolder, ForTeams, InPhase):
    purpose = SetUp(also=("enabled",))

    running_timers = {"next_spawn_at": Q()}

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    template = models.ForeignKey(NpcTemplate, models.RESTRICT, related_name="points", verbose_name=_("NPC"))
    name = models.CharField(
        _("note"), max_length=200, blank=True, help_text=_("Such as “Old mill”. Only GMs see it.")
    )
    latitude = models.FloatField(validators=within((-90, 90)))
    longitude = models.FloatField(validators=within((-180, 180)))
    respawn_seconds = models.IntegerField(
        _("respawn, seconds"),
        default=120,
        validators=within(RESPAWN_SECONDS),
        help_text=_("From a death until the next NPC. A running timer is kept."),
    )
    respawn_jitter_seconds = models.IntegerField(
        _("jitter, seconds"),
        default=0,
        validators=within(JITTER_SECONDS),
        help_text=_("Each wait is up to this much shorter or longer."),
    )
    played_by_actor = models.BooleanField(
        _("played by an actor"),
        default=False,
        help_text=_("It cannot be attacked from the map. Whoever enters the actor's code gets the kill."),
    )

    enabled = models.BooleanField(_("enabled"), default=True, editable=False)
    state = models.CharField(_("state"), max_length=16, choices=State, default=State.WAITING, editable=False)
    next_spawn_at = models.DateTimeField(null=True, editable=False)
    # Not a foreign key: the NPC's own row is the truth, and a link that has gone stale must block nothing.
    current_npc_id = models.UUIDField(null=True, editable=False)
    kill_count = models.IntegerField(_("kills"), default=0, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta(Timed.Meta):
        verbose_name = _("NPC place")
        verbose_name_plural = _("NPC places")
        constraints = [
            range_constraint("respawn_seconds", RESPAWN_SECONDS),
            range_constraint("respawn_jitter_seconds", JITTER_SECONDS),
            range_constraint("latitude", (-90, 90)),
            range_constraint("longitude", (-180, 180)),
        ]

    def __str__(self) -> str:
        return f"{self.template.name} ({self.name})" if self.name else self.template.name

    @property
    def place(self) -> Place:
        return Place(self.latitude, self.longitude)

    @property
    def actor_path(self) -> str | None:
        return self.link_to("actor") if self.played_by_actor else None

    @property
    def next_life_at(self) -> datetime | None:
        return self.expected_at(self.next_spawn_at)

    def live_npc(self) -> "Npc | None":
        return self.npcs.filter(alive=True).first()


class Npc(models.Model):
    """One life. Its id is also its marker's."""

    purpose = Play()

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    point = models.ForeignKey(SpawnPoint, models.CASCADE, related_name="npcs")
    alive = models.BooleanField(default=True)
    hit_points = models.IntegerField()
    max_hit_points = models.IntegerField()
    # What its actor shows, if it has one.
    code = models.CharField(max_length=12, db_index=True)
    spawned_at = models.DateTimeField()
    died_at = models.DateTimeField(null=True)
    killer = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")

    class Meta:
        verbose_name = _("NPC")
        verbose_name_plural = _("NPCs")
        constraints = [
            models.UniqueConstraint(fields=["point"], condition=Q(alive=True), name="one_live_npc_per_point"),
            # Also among NPCs that one sweep makes together, which cannot see each other's.
            models.UniqueConstraint(fields=["code"], condition=~Q(code=""), name="one_npc_per_code"),
        ]

    def __str__(self) -> str:
        return str(self.pk)


WITH_LIVE_NPC = models.Prefetch("npcs", Npc.objects.filter(alive=True), to_attr="live")


class Repair(Event):
    """The part of the history in which a spawn point was found out of order."""

    KINDS = ("npc.repaired", "integrity.repaired")

    class Meta:
        proxy = True
        verbose_name = _("integrity repair")
        verbose_name_plural = _("integrity repairs")
