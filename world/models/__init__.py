from world.models.areas import Area
from world.models.attempts import Attempt, Jump
from world.models.backup_keys import BackupKey
from world.models.changes import Change, ChangePart
from world.models.crew import CrewMember
from world.models.events import Event
from world.models.finds import Find
from world.models.games import ApiToken, Game
from world.models.heartbeat import Heartbeat
from world.models.items import BagEntry, Item
from world.models.jobs import Job
from world.models.money import LedgerLine
from world.models.phases import InPhase, Phase
from world.models.players import LastPosition, Player, PlayerDetails
from world.models.quests import Foe
from world.models.receipts import Receipt
from world.models.schedules import Schedule, Scheduled, ScheduleRange
from world.models.standstills import Standstill
from world.models.teams import ForTeams, Team, TeamXp
from world.models.timed import Timed
from world.models.trails import JudgedTime
from world.models.wrong_guesses import WrongGuess

__all__ = [
    "ApiToken",
    "Area",
    "Attempt",
    "BackupKey",
    "BagEntry",
    "Change",
    "ChangePart",
    "CrewMember",
    "Event",
    "Find",
    "Foe",
    "ForTeams",
    "Game",
    "Heartbeat",
    "InPhase",
    "Item",
    "Job",
    "JudgedTime",
    "Jump",
    "LastPosition",
    "LedgerLine",
    "Phase",
    "Player",
    "PlayerDetails",
    "Receipt",
    "Schedule",
    "ScheduleRange",
    "Scheduled",
    "Standstill",
    "Team",
    "TeamXp",
    "Timed",
    "WrongGuess",
]
