"""`zonekeeper`, with what Windows lacks taken away: python like_windows.py COMMAND ...

Our own code is told that it runs on Windows. Libraries are not, since their Windows halves cannot run here.
"""

import builtins
import mimetypes
import os
import select
import selectors
import signal
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import psutil

OURS = {"game", "world", "artifacts", "spawns", "collectibles"}
MODULES = {"fcntl", "resource", "pwd", "grp", "termios", "tty", "pty", "posix", "syslog"}
NAMES = {
    os: "nice fork kill killpg setsid setpgid getpgid getuid chown fchmod mkfifo uname sched_setscheduler",
    signal: "SIGKILL SIGHUP SIGCHLD SIGALRM SIGUSR1 SIGSTOP SIGCONT alarm setitimer pthread_sigmask",
}
MOST_SELECTED = 512


def we_are_asking():
    return sys._getframe(2).f_globals.get("__name__", "").partition(".")[0] in OURS


def hide(module, names):
    hidden = {name: vars(module).pop(name) for name in names if name in vars(module)}

    def look_up(name):
        if name not in hidden or we_are_asking():
            raise AttributeError(f"{module.__name__} has no {name}")
        return hidden[name]

    module.__getattr__ = look_up


class System(ModuleType):
    @property
    def platform(self):
        return "win32" if we_are_asking() else vars(self)["platform"]


def import_unless_posix(name, *args, real=builtins.__import__, **kwargs):
    if name in MODULES and we_are_asking():
        raise ModuleNotFoundError(f"No module named {name!r}")
    return real(name, *args, **kwargs)


def select_few(readers, writers, *rest, real=select.select):
    if not 0 < max(len(readers), len(writers)) <= MOST_SELECTED:
        raise ValueError("too many file descriptors in select(), or none")
    return real(readers, writers, *rest)


def start_process(self, *args, real=subprocess.Popen.__init__, **kwargs):
    assert not kwargs.keys() & {"pass_fds", "preexec_fn", "start_new_session", "process_group"}
    real(self, *args, **kwargs)


def no_links(*args, **kwargs):
    raise NotImplementedError("links")


def pretend():
    for module, names in NAMES.items():
        hide(module, names.split())
    sys.__class__ = System
    builtins.__import__ = import_unless_posix
    os.link = os.symlink = no_links
    selectors.DefaultSelector = selectors.SelectSelector
    selectors.SelectSelector._select = staticmethod(select_few)
    subprocess.Popen.__init__ = start_process
    subprocess.CREATE_NEW_PROCESS_GROUP, psutil.IDLE_PRIORITY_CLASS = 0x200, 19
    psutil.BELOW_NORMAL_PRIORITY_CLASS = 10
    # As the registry of many a laptop has it.
    for extension in (".js", ".css", ".png"):
        mimetypes.add_type("text/plain", extension)


if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[2])
    pretend()
    from game.cli import main

    main()
