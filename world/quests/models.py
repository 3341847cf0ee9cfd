import uuid
from datetime import datetime
from typing import cast

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from world.models.areas import Area
from world.models.fields import within
from world.models.games import MONEY, Game
from world.models.items import Item
from world.models.phases import InPhase, Phase
from world.models.players import Player
from world.models.purposes import Play, Secret, SetUp
from world.models.quests import Foe
from world.models.stays import Stay
from world.models.teams import ForTeams, Team
from world.models.timed import Timed

XP = (0, 1_000_000)
OBJECTIVE_COUNT = (1, 10_000)
STAY_SECONDS = (0, 86_400)
MAX_COMPLETIONS = (1, 100_000)


class Quest(ForTeams, InPhase, Timed):
    purpose = SetUp()

    class State(models.TextChoices):
        WAITING = "waiting", _("Not open yet")
        OPEN = "open", pgettext_lazy("quest", "Open")
        CLOSED = "closed", pgettext_lazy("quest", "Closed")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="quests")
    title = models.CharField(_("title"), max_length=200)
    description = models.TextField(_("description"), max_length=2000, blank=True)
    reward_xp = models.IntegerField(_("reward XP"), default=0, validators=within(XP))
    reward_money = models.IntegerField(_("reward money"), default=0, validators=within(MONEY))
    reward_points = models.IntegerField(
        _("reward points for the team"),
        default=0,
        validators=within(XP),
        help_text=_("Each time a member finishes it, or the team if it is shared."),
    )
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
        _("repeatable"),
        default=False,
        help_text=_("A player may accept it again. If marshals only confirm it, it starts again by itself."),
    )
    opens_at = models.DateTimeField(_("opens"), null=True, blank=True, help_text=_("Empty: at once."))
    closes_at = models.DateTimeField(
        _("closes"), null=True, blank=True, help_text=_("Whoever has not finished by then loses it.")
    )
    max_completions = models.IntegerField(
        _("only the first"),
        null=True,
        blank=True,
        validators=within(MAX_COMPLETIONS),
        help_text=_("It closes after so many have finished it. A team that shares it counts once."),
    )
    ordered = models.BooleanField(
        _("in order"), default=False, help_text=_("An objective counts only once those above it are done.")
    )
    assigned = models.BooleanField(
        _("assigned"), default=False, help_text=_("Players have it without accepting it.")
    )
    shared = models.BooleanField(
        _("shared by the team"),
        default=False,
        help_text=_("A team works on it together, and each member gets the reward."),
    )
    # Its times, its phase and its limit in one word, as players were last told.
    state = models.CharField(_("state"), max_length=8, choices=State, default=State.OPEN, editable=False)
    # Counted only while there is a limit.
    places_taken = models.IntegerField(default=0, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta(Timed.Meta):
        app_label = "world"
        verbose_name = _("quest")
        verbose_name_plural = _("quests")
        ordering = ["created_at", "id"]

    def __str__(self) -> str:
        return self.title

    def clean(self) -> None:
        if self.opens_at and self.closes_at and self.closes_at <= self.opens_at:
            raise ValidationError({"closes_at": _("It must close after it opens.")})

    @property
    def required_ids(self) -> list[uuid.UUID]:
        return [one.required_id for one in self.prerequisites.all()]

    @property
    def is_plain(self) -> bool:
        """Always there, for anyone to accept. Nobody is told when such a quest is added or deleted."""
        limits = (self.team_ids, self.phase_id, self.opens_at, self.closes_at, self.max_completions)
        return not (any(limits) or self.assigned or self.shared)

    @property
    def places_left(self) -> int | None:
        return None if self.max_completions is None else max(self.max_completions - self.places_taken, 0)

    def state_at(self, now: datetime) -> str:
        if self.places_left == 0 or (self.closes_at and self.closes_at <= now):
            return self.State.CLOSED
        if self.phase and not self.is_in_play:
            return self.State.CLOSED if self.phase.state == Phase.State.ENDED else self.State.WAITING
        return self.State.WAITING if self.opens_at and now < self.opens_at else self.State.OPEN


class Prerequisite(models.Model):
    purpose = SetUp()

    quest = models.ForeignKey(Quest, models.CASCADE, related_name="prerequisites")
    required = models.ForeignKey(Quest, models.RESTRICT, related_name="+", verbose_name=_("finish first"))

    class Meta:
        app_label = "world"
        verbose_name = _("prerequisite")
        verbose_name_plural = _("prerequisites")
        ordering = ["id"]
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["quest", "required"], name="required_once")]

    def __str__(self) -> str:
        return f"{self.required} → {self.quest}"


class Objective(models.Model):
    """`world.quests.queries.objectives` knows the kinds, and reads the targets that systems keep."""

    purpose = SetUp()

    quest = models.ForeignKey(Quest, models.CASCADE, related_name="objectives")
    item = models.ForeignKey(
        Item, models.RESTRICT, null=True, blank=True, related_name="+", verbose_name=_("collect")
    )
    foe = models.ForeignKey(
        Foe, models.RESTRICT, null=True, blank=True, related_name="+", verbose_name=_("or kill")
    )
    count = models.IntegerField(_("how many"), default=1, validators=within(OBJECTIVE_COUNT))
    # Empty for collecting and killing, which `item` and `foe` tell apart.
    other_kind = models.CharField(max_length=30, blank=True)
    area = models.ForeignKey(
        Area, models.RESTRICT, null=True, blank=True, related_name="+", verbose_name=_("area")
    )
    seconds = models.IntegerField(_("seconds to stay"), default=0, validators=within(STAY_SECONDS))
    text = models.CharField(_("what to do"), max_length=200, blank=True)
    # What progress of the other kinds is kept under. An edit of the quest hands it on.
    key = models.UUIDField(default=uuid.uuid4, editable=False)

    class Meta:
        app_label = "world"
        verbose_name = _("objective")
        verbose_name_plural = _("objectives")
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                name="an_objective_has_one_target",
                condition=models.Q(other_kind="", item=None, foe__isnull=False)
                | models.Q(other_kind="", foe=None, item__isnull=False)
                | (models.Q(item=None, foe=None) & ~models.Q(other_kind="")),
                violation_error_message=_("Choose either something to collect or something to kill."),
            )
        ]

    def __str__(self) -> str:
        if self.other_kind:
            return self.text or str(self.area or self.other_kind)
        return f"{self.count} × {self.item or self.foe}"

    @property
    def kind(self) -> str:
        return self.other_kind or ("collect" if self.item_id else "kill")

    @property
    def target(self) -> Item | Foe:
        """Only of an objective to collect or to kill."""
        return cast(Item | Foe, self.item or self.foe)

    @property
    def target_id(self) -> uuid.UUID:
        """What a tally counts it under."""
        return self.item_id or self.foe_id or self.key

    @property
    def needed(self) -> int:
        """The tally that finishes it."""
        return self.seconds or self.count


class Run(models.Model):
    active = models.BooleanField(default=True)
    # Counts since acceptance by target id, so that editing the objectives loses no progress.
    tally = models.JSONField(default=dict)
    completions = models.IntegerField(default=0)
    # Of the last round. A stay that began before this has had its reward.
    finished_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True


class QuestRun(Run):
    """One player's standing in one quest. Of their team's quest, it only counts how often they were paid."""

    purpose = Play()

    player = models.ForeignKey(Player, models.CASCADE, related_name="quest_runs")
    quest = models.ForeignKey(Quest, models.CASCADE, related_name="runs")

    class Meta:
        app_label = "world"
        verbose_name = _("quest progress")
        verbose_name_plural = _("quest progress")
        constraints = [models.UniqueConstraint(fields=["player", "quest"], name="one_run_per_quest")]

    def __str__(self) -> str:
        return f"{self.quest} ({self.player})"


class TeamRun(Run):
    """One team's standing in a shared quest."""

    purpose = Play()

    team = models.ForeignKey(Team, models.CASCADE, related_name="quest_runs")
    quest = models.ForeignKey(Quest, models.CASCADE, related_name="team_runs")

    class Meta:
        app_label = "world"
        verbose_name = _("quest progress")
        verbose_name_plural = _("quest progress")
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["team", "quest"], name="one_team_run_per_quest")]

    def __str__(self) -> str:
        return f"{self.quest} ({self.team})"


class Presence(Stay):
    """A player is in an area that a quest sends people to."""

    purpose = Secret(whereabouts=True)

    # For each timed visit that this stay serves: the seconds counted, and the timestamp up to which.
    clocks = models.JSONField(default=dict)

    class Meta(Stay.Meta):
        app_label = "world"
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.player} in {self.fence}"
