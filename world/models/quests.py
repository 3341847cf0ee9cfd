import uuid
from typing import cast

from django.db import models
from django.utils.translation import gettext_lazy as _

from world.models.fields import within
from world.models.games import Game
from world.models.items import Item
from world.models.phases import InPhase
from world.models.players import Player
from world.models.purposes import Play, SetUp
from world.models.teams import ForTeams

XP = (0, 1_000_000)
OBJECTIVE_COUNT = (1, 10_000)


class Foe(models.Model):
    """A kind of thing that can be killed, as far as quests need to know it. A system extends it."""

    purpose = SetUp()

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    name = models.CharField(_("name"), max_length=100)

    class Meta:
        verbose_name = _("NPC template")
        ordering = ["name"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class Quest(ForTeams, InPhase):
    purpose = SetUp()

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="quests")
    title = models.CharField(_("title"), max_length=200)
    description = models.TextField(_("description"), max_length=2000, blank=True)
    reward_xp = models.IntegerField(_("reward XP"), default=0, validators=within(XP))
    reward_item = models.ForeignKey(
        Item,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("reward item"),
        help_text=_("If the bag is full, it waits for a free slot."),
    )
    repeatable = models.BooleanField(
        _("repeatable"), default=False, help_text=_("A player may accept it again after finishing it.")
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = _("quest")
        verbose_name_plural = _("quests")
        ordering = ["created_at", "id"]

    def __str__(self) -> str:
        return self.title


class Objective(models.Model):
    purpose = SetUp()

    quest = models.ForeignKey(Quest, models.CASCADE, related_name="objectives")
    item = models.ForeignKey(
        Item, models.RESTRICT, null=True, blank=True, related_name="+", verbose_name=_("collect")
    )
    foe = models.ForeignKey(
        Foe, models.RESTRICT, null=True, blank=True, related_name="+", verbose_name=_("or kill")
    )
    count = models.IntegerField(_("how many"), default=1, validators=within(OBJECTIVE_COUNT))

    class Meta:
        verbose_name = _("objective")
        verbose_name_plural = _("objectives")
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                name="an_objective_has_one_target",
                condition=models.Q(item=None, foe__isnull=False) | models.Q(foe=None, item__isnull=False),
                violation_error_message=_("Choose either something to collect or something to kill."),
            )
        ]

    def __str__(self) -> str:
        return f"{self.count} × {self.item or self.foe}"

    @property
    def kind(self) -> str:
        return "collect" if self.item_id else "kill"

    @property
    def target(self) -> Item | Foe:
        return cast(Item | Foe, self.item or self.foe)

    @property
    def target_id(self) -> uuid.UUID:
        return cast(uuid.UUID, self.item_id or self.foe_id)


class QuestRun(models.Model):
    """One player's standing in one quest."""

    purpose = Play()

    player = models.ForeignKey(Player, models.CASCADE, related_name="quest_runs")
    quest = models.ForeignKey(Quest, models.CASCADE, related_name="runs")
    active = models.BooleanField(default=True)
    # Counts since acceptance by target id, so that editing the objectives loses no progress.
    tally = models.JSONField(default=dict)
    completions = models.IntegerField(default=0)

    class Meta:
        verbose_name = _("quest progress")
        verbose_name_plural = _("quest progress")
        constraints = [models.UniqueConstraint(fields=["player", "quest"], name="one_run_per_quest")]

    def __str__(self) -> str:
        return f"{self.quest} ({self.player})"
