import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from tags import rules
from world.models import ForTeams, Game, InPhase, Item, Player
from world.models.fields import within
from world.models.purposes import Play, SetUp
from world.models.quests import ObjectiveTargets
from world.quests.models import XP


class Tag(ForTeams, InPhase):
    # Not the code: a clone gets new ones unless the GM asks to keep them.
    purpose = SetUp(also=("number", "voided"))

    class Mode(models.TextChoices):
        ONCE = "once", _("The first to find it")
        PER_PLAYER = "per-player", _("Every player, once each")

    class State(models.TextChoices):
        OUT = "out", _("Still out")
        TAKEN = "taken", _("Taken")
        VOID = "void", _("Void")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField(_("number"), editable=False)
    code = models.CharField(max_length=11, default=rules.new_code, editable=False)
    item = models.ForeignKey(
        Item, models.RESTRICT, null=True, blank=True, related_name="+", verbose_name=_("item")
    )
    xp = models.IntegerField(_("XP"), default=0, validators=within(XP))
    text = models.TextField(
        _("text"), max_length=2000, blank=True, help_text=_("The finder reads this, such as a clue.")
    )
    mode = models.CharField(_("counts for"), max_length=10, choices=Mode, default=Mode.ONCE)
    note = models.CharField(
        _("note"), max_length=100, blank=True, help_text=_("Only GMs see this, such as where it hangs.")
    )
    voided = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = _("tag")
        verbose_name_plural = _("tags")
        ordering = ("number",)
        constraints = (
            models.UniqueConstraint(fields=("game", "code"), name="tag_code_once_per_game"),
            models.UniqueConstraint(fields=("game", "number"), name="tag_number_once_per_game"),
        )

    def __str__(self) -> str:
        """Players may see this, so it has neither the code nor the note."""
        return _("Tag %(number)s") % {"number": self.number}

    @property
    def printed_code(self) -> str:
        return rules.printed(self.code)

    @property
    def finders(self) -> list[str]:
        return [
            claim.player.name if claim.player else str(_("a deleted player")) for claim in self.claims.all()
        ]

    @property
    def state(self) -> State:
        if self.voided:
            return self.State.VOID
        return self.State.TAKEN if self.mode == self.Mode.ONCE and self.claims.all() else self.State.OUT


class Claim(models.Model):
    purpose = Play()

    tag = models.ForeignKey(Tag, models.CASCADE, related_name="claims")
    # Deleting the finder does not put the tag back.
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    arrived_at = models.DateTimeField()
    # When the phone says that it was scanned.
    claimed_at = models.DateTimeField()
    # Not a key, since the entry may be discarded.
    entry_id = models.UUIDField(null=True)

    class Meta:
        ordering = ("pk",)
        constraints = (models.UniqueConstraint(fields=("tag", "player"), name="tag_once_per_player"),)

    def __str__(self) -> str:
        return f"{self.tag} ({self.player})"


class ScanTarget(ObjectiveTargets):
    """The tag that a quest's objective asks for."""

    purpose = SetUp()

    tag = models.ForeignKey(Tag, models.RESTRICT, related_name="+", verbose_name=_("tag"))

    def __str__(self) -> str:
        return f"{self.objective.quest} ({self.tag})"


def tags_of(game: Game) -> models.QuerySet[Tag]:
    return Tag.objects.filter(game=game)


def with_claims(tags: models.QuerySet[Tag]) -> models.QuerySet[Tag]:
    return tags.select_related("item").prefetch_related("claims__player")


def in_state(tags: models.QuerySet[Tag], state: str) -> models.QuerySet[Tag]:
    if state == Tag.State.VOID:
        return tags.filter(voided=True)
    taken = models.Q(models.Exists(Claim.objects.filter(tag=models.OuterRef("pk"))), mode=Tag.Mode.ONCE)
    return tags.filter(taken if state == Tag.State.TAKEN else ~taken, voided=False)
