"""What each kind of event is called on a GM's pages. The systems' labels are added as Django starts."""

from django.utils.translation import gettext_lazy as _

LABELS: dict[str, object] = {
    "area.created": _("Area added"),
    "area.deleted": _("Area deleted"),
    "area.edited": _("Area edited"),
    "bag.discarded": _("Item thrown away"),
    "bag.passed_on": _("Item passed on"),
    "bag.received": _("Item received"),
    "bag.granted": _("Item given to a player"),
    "bag.rewarded": _("Quest reward received"),
    "bag.taken_away": _("Item taken from a player"),
    "broadcast.sent": _("Message sent to everyone"),
    "clock.fast_forwarded": _("Timers fast-forwarded"),
    "crew.added": _("Crew member added"),
    "crew.edited": _("Crew member edited"),
    "crew.reissued": _("New crew card issued"),
    "crew.removed": _("Crew member removed"),
    "crew.revoked": _("Crew member's access revoked"),
    "dispute.dismissed": _("Earlier claim dismissed"),
    "dispute.moved": _("Item moved to an earlier claim"),
    "dispute.opened": _("A claim says it was earlier"),
    "game.cloned": _("Game copied from another"),
    "game.created": _("Game created"),
    "game.edited": _("Game settings changed"),
    "game.ended": _("Game ended"),
    "game.paused": _("Game paused"),
    "game.positions_erased": _("Players' positions erased"),
    "game.reopened": _("Game reopened"),
    "game.resumed": _("Game resumed"),
    "import.interrupted": _("Import interrupted"),
    "import.loaded": _("Files imported"),
    "item.created": _("Item added"),
    "item.deleted": _("Item deleted"),
    "item.edited": _("Item edited"),
    "message.sent": _("Message sent"),
    "player.changed_team": _("Player changed team"),
    "game.money_introduced": _("First money in the game"),
    "money.given": _("Money given to a player"),
    "money.taken": _("Money taken from a player"),
    "player.created": _("Player added"),
    "player.deleted": _("Player deleted"),
    "player.reissued": _("New join link issued"),
    "player.renamed": _("Player renamed"),
    "player.revoked": _("Player's access revoked"),
    "progress.accepted": _("Quest accepted"),
    "progress.completed": _("Quest completed"),
    "quest.created": _("Quest added"),
    "quest.deleted": _("Quest deleted"),
    "quest.edited": _("Quest edited"),
    "schedule.created": _("Schedule added"),
    "schedule.deleted": _("Schedule deleted"),
    "schedule.edited": _("Schedule edited"),
    "team.created": _("Team added"),
    "team.deleted": _("Team deleted"),
    "team.edited": _("Team edited"),
    "token.created": _("API token created"),
    "token.revoked": _("API token revoked"),
}


def event_label(kind: str) -> str:
    """A kind that is not listed is spelled out."""
    if kind in LABELS:
        return str(LABELS[kind])
    return kind.replace(".", " ").replace("_", " ").capitalize().replace("Npc", "NPC")
