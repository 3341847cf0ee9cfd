import json

from game.pda.offline import page_parts
from world.engine import systems
from world.models import Game, Player
from world.surfaces.assets import with_imports
from world.surfaces.console import Console, Layer
from world.surfaces.pages import Link, Page, Pages
from world.surfaces.pda import Pda


def test_the_installed_declarations_have_no_problems():
    parts = [part for name in ("pages", "console", "pda") for part in systems.parts(name)]
    assert parts
    assert [problem for part in parts for problem in part.problems()] == []


def test_a_wrong_declaration_names_each_fault():
    wrong = [
        Pages(menu=(Link("Crates", "admin:nowhere"),), public=(Page("<str:token>/", print, "greedy"),)),
        Console(scripts=("lost.js",), layers=(Layer("npc", Player), Layer("gameless", Game))),
        Pda(styles=("lost.css",), tabs=("lost.html",)),
    ]
    problems = [problem for part in wrong for problem in part.problems()]
    causes = ["admin:nowhere", "greedy", "lost.js", "npc", "gameless", "lost.css", "lost.html"]
    assert all(cause in problem for cause, problem in zip(causes, problems, strict=True))


def test_imports_are_followed_in_every_form(settings, tmp_path):
    (tmp_path / "crates").mkdir()
    (tmp_path / "crates" / "a.js").write_text(
        'import "./b.js";\nimport {\n  h,\n} from "../c.js";\nexport * from \'./d.js\';\n'
        '/** @type {import("./types").Crate} */\n'
    )
    (tmp_path / "crates" / "b.js").write_text('import { a } from "./a.js";')
    settings.STATICFILES_DIRS = [tmp_path]
    assert with_imports(["crates/a.js"]) == ["crates/a.js", "crates/b.js", "c.js", "crates/d.js"]


def test_a_part_waits_for_a_field_of_the_game(client, game, gm_api):
    def loaded():
        parts = page_parts(Game.objects.get(pk=game.pk))
        names = {url.removeprefix(parts["root"]) for url in parts["modules"]}
        return names & {"traders/taking.js", "traders/pda.js"}

    assert loaded() == set()
    gm_api.configure(handovers=True)
    assert loaded() == {"traders/taking.js"}
    shell = json.loads(client.get("/pda/worker.js").text.partition(";\n")[0].removeprefix("self.SHELL = "))
    assert not [url for url in shell["files"] if "/traders/" in url]
    assert "hasDragons" in next(iter(Pda(when=("hasDragons",)).problems()))
