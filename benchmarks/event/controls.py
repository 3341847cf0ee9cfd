"""Small events with one deliberate defect each, which the checks must find."""

import re
from dataclasses import dataclass, replace

from benchmarks.event.day import Plan
from benchmarks.event.run import run
from benchmarks.faults.controls.run import with_defect

# These two are in the PDA, and run before its own scripts.
TAKES_SILENCE_FOR_SUCCESS = """
const realFetch = fetch;
window.fetch = (address, ...rest) => String(address).endsWith("/sos")
  ? realFetch("/api/nowhere").catch(() => 0).then(() => Response.json({}))
  : realFetch(address, ...rest);
"""
FORGETS_ITS_OUTBOX = """
for (const name of Object.keys(localStorage)) if (name.startsWith("outbox of")) localStorage.removeItem(name);
"""


@dataclass(frozen=True)
class Control:
    # Each pattern must match a violation.
    signs: tuple[str, ...]
    # A function of the fault harness's `defects`, or a script.
    in_server: str = ""
    in_pda: str = ""
    steps: tuple[str, ...] = ()
    seconds: float = 40


CONTROLS = {
    "outbox": Control(("neither confirmed nor refused",), in_pda=FORGETS_ITS_OUTBOX, seconds=60),
    "reasons": Control(("refused with no reason",), "refusals_give_no_reason"),
    "lost": Control(("Lost: ", "by the records"), "confirmed_tags_are_rolled_back"),
    "doubled": Control(("Doubled: ",), "answers_are_not_kept"),
    "sent": Control(('"Sent" of a call that had not arrived',), in_pda=TAKES_SILENCE_FOR_SUCCESS),
    "coming": Control(("that nobody had taken",), "open_calls_are_shown_as_taken"),
    "calls": Control(("never arrived",), "late_calls_are_dropped"),
    "scores": Control(("a recount gives",), "points_get_no_line"),
    "spare": Control(("over a minute",), "recent_play_is_not_backed_up", steps=("spare",), seconds=120),
    "untold": Control(("was not told",), "a_restore_is_kept_quiet", steps=("spare",), seconds=80),
}


def run_control(name: str, plan: Plan) -> list[str | None]:
    """For each sign, the violation that shows it."""
    control = CONTROLS[name]
    small = replace(
        plan,
        players=16,
        real_pdas=int(bool(control.in_pda)),
        seconds=control.seconds,
        only=("accident", *control.steps),
    )
    found = run(small, with_defect(control.in_server) if control.in_server else {}, control.in_pda)
    return [next(filter(re.compile(sign).search, found), None) for sign in control.signs]
