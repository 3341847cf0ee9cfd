"""The options of the features that every game may use."""

from django.utils.translation import gettext_lazy as _

from world.surfaces.options import Option
from world.surfaces.pages import Link, Pages

PAGES = Pages(
    advanced=(Link(_("API tokens"), "admin:world_apitoken_changelist"),),
    options=(
        Option("quests", _("Quests"), _("Goals for players, with rewards."), models=("world.Quest",)),
        Option(
            "teams",
            _("Teams"),
            _("Sides that score together, and can keep things secret from each other."),
            models=("world.Team",),
        ),
        Option(
            "death",
            _("Death and return"),
            _("Players report that they are hit, and return after a wait."),
            fields=("hit_button", "lives", "return_seconds", "loot_items", "loot_money_percent"),
            settings={"hit_button": True},
        ),
        Option(
            "medics",
            _("Wounds and medics"),
            _("A hit only wounds, and a teammate can treat it in time."),
            fields=(
                "bleed_out_seconds",
                "treat_seconds",
                "medics_only",
                "treatments_per_life",
                "treats_wounds",
                "medic",
            ),
            settings={"bleed_out_seconds": 120, "hit_button": True},
            brings=("death", "teams"),
        ),
        Option(
            "money",
            _("Money"),
            _("A currency that players earn, spend and pass on."),
            models=("world.LedgerLine",),
            fields=("currency_name", "starting_money", "handovers"),
        ),
        Option(
            "story",
            _("Phases and timed messages"),
            _("A story in chapters, and messages that send themselves."),
            models=("world.Phase", "world.TimedMessage"),
        ),
        Option(
            "schedules",
            _("Schedules"),
            _("Other respawn times at certain hours, such as at night."),
            models=("world.Schedule",),
            fields=("schedule",),
        ),
        Option(
            "briefings",
            _("Briefings"),
            _("Your rules on every phone, which players confirm."),
            models=("world.Briefing",),
        ),
        Option(
            "crew",
            _("Crew"),
            _("Marshals and observers, who sign in with a card."),
            models=("world.CrewMember",),
        ),
    ),
)
