import json
import subprocess
from pathlib import Path

from tests.support.services import require

STATUSES = {"none", "unsent", "uncancelled", "refused", "arrived", "open", "unseen", "taken", "was taken"}


def test_the_call_screen_says_only_what_the_server_has_confirmed():
    model = Path(__file__).with_name("call_machine.mjs")
    run = subprocess.run([require("node"), model], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    assert set(json.loads(run.stdout)) == STATUSES | {"cancelled", "closed"}
