from collections import defaultdict
from datetime import datetime
from uuid import UUID

from ninja import Query, Router, Status
from typing_extensions import TypedDict

from world.access.roles import LOOK, RUN, needs
from world.actions import joining
from world.api.auth import GmRequest, PlayerRequest
from world.api.errors import named_in_body
from world.api.schemas import DONE, Body, Done, Flag, LateBody, Page, Paging, TeamIds, Text
from world.messages.actions import messages
from world.messages.models import GmMessage, Message, MessageRead, Reply
from world.models import Player

gm_router = Router(tags=["Players"])
player_router = Router(tags=["Playing"])


class NewMessage(Body):
    text: Text
    player_id: UUID | None = None
    team_ids: TeamIds = []
    urgent: Flag = False


class Sent(Done):
    id: int


class SentMessage(GmMessage):
    # The player's name or the teams' names; null for all.
    to: str | None
    teamIds: list[str]
    readCount: int
    unreadCount: int
    replyCount: int


class Addressee(TypedDict):
    id: UUID
    name: str


class ReplyOut(TypedDict):
    playerId: UUID
    name: str
    text: str
    at: datetime


class Receipts(SentMessage):
    replies: list[ReplyOut]
    unread: list[Addressee]


@gm_router.post("messages", response={201: Sent})
@needs(RUN)
def send_message(request: GmRequest, body: NewMessage) -> Status[Sent]:
    """To one player, to the members of `teamIds` or, with neither, to all."""
    game = request.auth.game
    player = named_in_body(Player, game, "player_id", pk=body.player_id) if body.player_id else None
    message = messages.send_message(
        game=game,
        text=body.text,
        player=player,
        team_ids=body.team_ids,
        urgent=body.urgent,
        by=request.auth.name,
    )
    return Status(201, Sent(ok=True, id=message.pk))


def show_sent(message: Message) -> SentMessage:
    return {
        **message.describe(),
        "to": message.addressee(),
        "teamIds": message.team_ids,
        "readCount": message.reads.exclude(player__presence=Player.Presence.LEFT).count(),
        "unreadCount": message.unread_by().count(),
        "replyCount": message.replies.count(),
    }


@gm_router.get("messages", response=Page[SentMessage])
@needs(LOOK)
def list_sent_messages(request: GmRequest, paging: Query[Paging]) -> Page[SentMessage]:
    """Newest first."""
    sent = Message.objects.filter(game=request.auth.game).select_related("player")
    return paging.page(sent.order_by("-pk"), show_sent)


@gm_router.get("messages/{message_id}", response=Receipts)
@needs(LOOK)
def get_receipts(request: GmRequest, message_id: int) -> Receipts:
    message = Message.objects.get(game=request.auth.game, pk=message_id)
    unread = message.unread_by().order_by("name", "pk").values_list("pk", "name")
    return {
        **show_sent(message),
        "unread": [{"id": pk, "name": name} for pk, name in unread],
        "replies": [
            {"playerId": one.player_id, "name": one.player.name, "text": one.text, "at": one.at}
            for one in message.replies.select_related("player")
        ],
    }


JUST_NOW = LateBody()


class InboxMessage(GmMessage):
    read: bool
    # Sent before they first opened their PDA, so it does not pop up.
    early: bool
    # This player's own.
    replies: list[str]


@player_router.get("messages", response=Page[InboxMessage])
def list_messages(request: PlayerRequest, paging: Query[Paging]) -> Page[InboxMessage]:
    """Newest first."""
    opened_at = joining.open_pda(player=request.auth)
    read = set(MessageRead.objects.filter(player=request.auth).values_list("message_id", flat=True))
    replies = defaultdict(list)
    for message_id, text in Reply.objects.filter(player=request.auth).values_list("message_id", "text"):
        replies[message_id].append(text)

    def show(message: Message) -> InboxMessage:
        return {
            **message.describe(),
            "read": message.pk in read,
            "early": message.at < opened_at,
            "replies": replies[message.pk],
        }

    return paging.page(Message.for_player(request.auth), show)


@player_router.post("messages/{message_id}/read", response=Done)
def confirm_message(request: PlayerRequest, message_id: int, body: LateBody = JUST_NOW) -> Done:
    """Safe to repeat. It also works in a pause and after the end."""
    messages.confirm_message(player=request.auth, message_id=message_id, age=body.age)
    return DONE


class NewReply(LateBody):
    text: Text


@player_router.post("messages/{message_id}/reply", response=Done)
def reply_to_message(request: PlayerRequest, message_id: int, body: NewReply) -> Done:
    """To the crew. It also works for the dead, in a pause and after the end."""
    messages.reply_to(player=request.auth, message_id=message_id, text=body.text, age=body.age)
    return DONE
