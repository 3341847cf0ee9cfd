"""The simulated players' quests: who has which, when, and how far they are."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from game.rehearsal.unplayed import capacity
from world.rehearsal.script import Side, Task
from world.rehearsal.stage import Stage


@dataclass(eq=False)
class Run:
    """One player's work on a quest, or a team's on one that it shares."""

    quest: Task
    missing: dict[str, int]
    walkers: list["Walker"] = field(default_factory=list)
    is_paid: bool = False

    @property
    def wanted(self) -> list[str]:
        return list(self.missing)[: 1 if self.quest.ordered else None]


@dataclass(eq=False)
class Walker:
    number: int
    speed: float
    side: Side
    tally: Counter[str] = field(default_factory=Counter)
    # By quest id.
    finished_at: dict[str, float] = field(default_factory=dict)
    # Counting rewards that wait for a slot.
    carried: int = 0
    # The share of this life that dangers have cost.
    harm: float = 0
    deaths: int = 0
    # The numbers of the spots that have nothing more for them.
    spent: list[int] = field(default_factory=list)
    # By quest id. One stays here when it is over.
    runs: dict[str, Run] = field(default_factory=dict)


class Progress:
    """An objective that is not played is passed over, so that the rest and the sequels are played.

    The report counts no such quest as finished.
    """

    def __init__(
        self, stage: Stage, walkers: list[Walker], on_wants: Callable[[Walker, set[str]], None]
    ) -> None:
        self.stage, self.walkers, self._on_wants = stage, walkers, on_wants
        self._open: set[str] = set()
        self._team_runs: dict[tuple[str, Side], Run] = {}
        self._completions: Counter[str] = Counter()
        self._sequels: dict[str, list[Task]] = defaultdict(list)
        self._places = {quest.id: self._capacity(quest, *stage.script.sides) for quest in stage.script.quests}
        self._able = {
            (quest.id, side)
            for quest in stage.script.quests
            for side in stage.script.sides
            if quest.is_for(side) and self._capacity(quest, side)
        }
        for quest in stage.script.quests:
            for key in quest.requires:
                self._sequels[key].append(quest)
            if not quest.span.is_empty:
                stage.at(quest.span.begins, self._begin, quest)
                stage.at(quest.span.ends, self._close, quest)

    def count(self, walker: Walker, target: str) -> None:
        for run in [run for run in self._going(walker) if target in run.wanted]:
            run.missing[target] -= 1
            if not run.missing[target]:
                del run.missing[target]
                self._pay_if_done(run)
                self._tell(run.walkers)

    def lacking(self, quest: Task) -> Counter[str]:
        """How many players ended short of each target. None did if its places all went."""
        if quest.max_completions and self._completions[quest.id] >= quest.max_completions:
            return Counter()
        runs = (one.runs.get(quest.id) for one in self.walkers if quest.is_for(one.side))
        return Counter(target for run in runs if run for target in run.missing)

    def _capacity(self, quest: Task, *sides: Side) -> float:
        each = (capacity(self.stage.script, quest, one, sides, quest.span) for one in quest.unplayed)
        return min([quest.max_completions or len(self.walkers), *each])

    def _going(self, walker: Walker) -> list[Run]:
        return [run for key, run in walker.runs.items() if run.missing and key in self._open]

    def _tell(self, walkers: list[Walker]) -> None:
        for walker in walkers:
            self._on_wants(walker, {target for run in self._going(walker) for target in run.wanted})

    def _begin(self, quest: Task) -> None:
        self._open.add(quest.id)
        for walker in self.walkers:
            self._offer(walker, quest)
        self._tell(self.walkers)

    def _close(self, quest: Task) -> None:
        self._open.discard(quest.id)
        self._tell(self.walkers)

    def _offer(self, walker: Walker, quest: Task) -> None:
        is_ready = (quest.id, walker.side) in self._able and walker.finished_at.keys() >= set(quest.requires)
        if not is_ready or quest.id not in self._open or quest.id in walker.runs:
            return
        run = Run(quest, dict(quest.needs))
        if quest.shared and walker.side.id:
            run = self._team_runs.setdefault((quest.id, walker.side), run)
        walker.runs[quest.id] = run
        run.walkers.append(walker)
        if run.is_paid:
            self._pay(walker, quest)
        elif quest.unplayed:
            # After everything else of this instant, so that a whole team has it by then.
            self.stage.at(self.stage.now, self._finish_unplayed, run)

    def _finish_unplayed(self, run: Run) -> None:
        if self._pay_if_done(run):
            self._tell(run.walkers)

    def _pay_if_done(self, run: Run) -> bool:
        quest = run.quest
        if run.missing or run.is_paid or quest.id not in self._open:
            return False
        run.is_paid = True
        self._completions[quest.id] += 1
        for walker in run.walkers:
            self._pay(walker, quest)
        if self._completions[quest.id] >= self._places[quest.id]:
            self._close(quest)
        return True

    def _pay(self, walker: Walker, quest: Task) -> None:
        walker.finished_at[quest.id] = self.stage.now
        walker.carried += quest.rewards_an_item
        for sequel in self._sequels[quest.id]:
            self._offer(walker, sequel)
