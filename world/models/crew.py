import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from world.access import tokens
from world.access.roles import MARSHAL
from world.models.games import ROLE_LENGTH, Game
from world.models.players import LinkHolder
from world.models.purposes import Secret

# Longer than a player's, since it may open the whole game.
CODE_LENGTH = 12


class CrewMember(LinkHolder):
    """Someone who helps to run one game, and is let in by a card."""

    purpose = Secret()

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="crew")
    name = models.CharField(_("name"), max_length=100)
    role = models.CharField(_("role"), max_length=ROLE_LENGTH, default=MARSHAL.name)
    code_fingerprint = models.CharField(max_length=64, db_index=True, editable=False)

    class Meta:
        verbose_name = _("crew member")
        verbose_name_plural = _("crew")

    def __str__(self) -> str:
        return self.name

    @property
    def join_code(self) -> str:
        code = tokens.derive_code(self.token, CODE_LENGTH)
        return f"{code[:4]}-{code[4:8]}-{code[8:]}"

    def issue_token(self) -> None:
        super().issue_token()
        self.code_fingerprint = tokens.code_fingerprint(self.join_code)

    @property
    def join_path(self) -> str | None:
        return self.link_to("crew-join")
