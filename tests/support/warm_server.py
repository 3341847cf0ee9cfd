"""A server that makes its games in one waiting process: starting one is much of a small test's time."""

import json
import subprocess

from tests.support.server import GameMaster, Server

LOOP = """
import json, sys
from django.core.management import call_command
for line in sys.stdin:
    call_command(*json.loads(line))
    print("=", flush=True)
"""


class WarmServer(Server):
    _shell = None

    def new_game(self, slug=None, **settings):
        slug = slug or self.new_slug()
        self._call("creategame", slug, "--time-zone", "UTC")
        gm = self.game_master(slug)
        if settings:
            gm.call("PATCH", "game", settings)
        return gm

    def game_master(self, slug):
        return GameMaster(self, slug, self._call("createtoken", slug).strip())

    def close(self):
        if self._shell:
            self._shell.communicate()
        super().close()

    def _call(self, *command):
        self._shell = self._shell or subprocess.Popen(
            [*self.program, "shell", "--verbosity", "0", "--command", LOOP],
            env=self.env,
            cwd=self.cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        print(json.dumps(command), file=self._shell.stdin, flush=True)
        said = ""
        while (line := self._shell.stdout.readline()) != "=\n":
            if not line:
                self._shell = None
                raise ChildProcessError(f"{command} failed")
            said += line
        return said
