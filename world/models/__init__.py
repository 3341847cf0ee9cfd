from world.models.areas import Area
from world.models.attempts import Attempt, Jump
from world.models.crew import CrewMember, CrewPosition
from world.models.disputes import Dispute
from world.models.events import Event
from world.models.finds import Find
from world.models.games import ApiToken, Game
from world.models.heartbeat import Heartbeat
from world.models.items import BagEntry, Item
from world.models.jobs import Job
from world.models.late import Standstill
from world.models.messages import Message, MessageRead
from world.models.money import LedgerLine
from world.models.phases import InPhase, Phase
from world.models.players import LastPosition, Player
from world.models.quests import Foe, Objective, Quest, QuestRun
from world.models.receipts import Receipt
from world.models.schedules import Schedule, Scheduled, ScheduleRange
from world.models.stays import Presence
from world.models.team_points import TeamPoints
from world.models.teams import ForTeams, Team
from world.models.timed import Timed
from world.models.wrong_guesses import WrongGuess

__all__ = [
    "ApiToken",
    "Area",
    "Attempt",
    "BagEntry",
    "CrewMember",
    "CrewPosition",
    "Dispute",
    "Event",
    "Find",
    "Foe",
    "ForTeams",
    "Game",
    "Heartbeat",
    "InPhase",
    "Item",
    "Job",
    "Jump",
    "LastPosition",
    "LedgerLine",
    "Message",
    "MessageRead",
    "Objective",
    "Phase",
    "Player",
    "Presence",
    "Quest",
    "QuestRun",
    "Receipt",
    "Schedule",
    "ScheduleRange",
    "Scheduled",
    "Standstill",
    "Team",
    "TeamPoints",
    "Timed",
    "WrongGuess",
]
