from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from pydantic import Field
from typing_extensions import TypedDict

from world.access.qr_photos import LONGEST_SIDE, texts_in
from world.api.schemas import Body, Text
from world.models import Game, Player
from world.sessions import player_badges


class BadgeOut(TypedDict):
    text: str
    qr: str


class ShownBadge(Body):
    """One of the three."""

    text: Text = Field("", description="What the QR code on a player's PDA or card holds.")
    code: Text = Field("", description="The code that is printed on the card.")
    photo: str = Field(
        "", description=f"Of the QR code: a JPEG in base64, at most {LONGEST_SIDE} pixels a side."
    )

    def identify(self, game: Game) -> Player:
        return self.recognise(game)[0]

    def recognise(self, game: Game) -> tuple[Player, bool]:
        """The player, and whether it was their card."""
        if sum(map(bool, (self.text, self.code, self.photo))) != 1:
            raise ValidationError(_("Send one of text, code and photo."))
        for shown in texts_in(self.photo) if self.photo else [self.text or self.code]:
            if player := player_badges.identify(game.pk, shown):
                return player, not player_badges.is_badge(shown)
        raise ValidationError(_("That is not the badge or the card of a player in this game."))
