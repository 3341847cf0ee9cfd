"""Every use of `compiled` in the source answers as the ORM does.

Uses are found by reading the source, and arguments by their annotations. A new use needs nothing here,
unless its table is empty in `populated`.
"""

import ast
import inspect
import re
from datetime import datetime, timedelta
from importlib import import_module
from itertools import islice, product
from random import Random
from types import NoneType, UnionType
from typing import get_args, get_origin, get_type_hints

import pytest
from django.apps import apps
from django.db.models import Model
from django.utils import timezone

from alerts.models import Trespass
from tests.support.api import GmApi, PlayerApi, fix_at, ok
from tests.support.areas import make_area
from tests.support.factories import HERE, give, make_artifact, make_game, make_player, make_quest, pick_up
from tests.support.npcs import make_point, make_template, strike
from tests.support.rooms import make_collectible, make_rule, take
from tests.support.server import ROOT
from tests.traders.test_counter import Counter
from trackers.models import Tracker
from world.command.models import Reveal
from world.db.compiled import LONGEST_LIST
from world.lives.models import Life
from world.models import JudgedTime, Standstill
from world.quests.models import Presence, TeamRun
from world.tracking import positions

pytestmark = pytest.mark.slow

PACKAGES = [
    path.parent for path in ROOT.glob("*/__init__.py") if path.parent.name not in ("tests", "benchmarks")
]
CALLS = 200


def find_uses():
    for path in sorted(path for package in PACKAGES for path in package.rglob("*.py")):
        if "compiled" not in (source := path.read_text()):
            continue
        tree = ast.parse(source)
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        named = {mark: node.name for node in tree.body for mark in getattr(node, "decorator_list", [])}
        for node in ast.walk(tree):
            applied = [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", [])
            for mark in applied:
                if ast.unparse(mark).rpartition(".")[2] == "compiled":
                    assert mark in named, f"{path}:{mark.lineno}: use it as a decorator, at the top level"
                    yield f"{module}.{named[mark]}"


USES = list(find_uses())


@pytest.fixture
def populated(db, clock):
    """Two games, so that a query which forgot its game would show."""
    for slug in ("zone", "elsewhere"):
        game = make_game(slug, hold_seconds=0)
        gm, quest = GmApi(game), make_quest(game)
        make_area(game, "zone", -200, -200, 200, 200)
        make_rule(game, 20, 21, minutes=5)
        ok(gm.post("messages", text="To all"))
        ok(gm.post("phases", name="Night", startsAt="2999-01-01T00:00:00Z"))
        for number, name in enumerate(["Strelok", "Fang"], 1):
            player = make_player(game, name)
            api = PlayerApi(player)
            ok(api.post(f"quests/{quest.pk}/accept"))
            pick_up(player, make_artifact(game, respawn_enabled=True))
            make_artifact(game)
            give(player)
            ok(strike(api, make_point(game, template=make_template(game, hit_points=20))))
            make_collectible(game, number=number)
            ok(api.post("rooms/1/enter"))
            ok(take(api, number=number))
            ok(api.post("location", **fix_at(HERE)))
            ok(
                api.client.post(
                    "/api/rooms/1/enter", {}, "application/json", headers={"Idempotency-Key": name}
                )
            )
            ok(gm.post("messages", text="To one", playerId=str(player.pk)))
            ok(api.post("sos"))
            ok(api.post("life/die"))
        ok(Counter(game, gm, make_player(game, "Ghost")).offer())
        holder = PlayerApi(make_player(game, "Doctor"))
        ok(gm.post(f"players/{holder.player.pk}/money", amount=1))
        ok(holder.post("handovers", money=1))
        ok(holder.start(gm.spawn()))
        gm.configure(bleedOutSeconds=60)
        patient = PlayerApi(make_player(game, "Patient"))
        ok(gm.patch(f"players/{patient.player.pk}", teamId=ok(gm.post("teams", name="Duty"))["id"]))
        ok(patient.post("life/hit"))
        Trespass.objects.create(player=holder.player, fence="swamp", since=timezone.now())
        Reveal.objects.create(game=game, to_team_ids=[])
        now, team = timezone.now(), game.teams.get()
        Standstill.objects.create(game=game, was_over=False, since=now - timedelta(hours=2), until=now)
        JudgedTime.objects.create(player=holder.player)
        Tracker.objects.create(player=holder.player, heard_at=now, newest_at=now, judge_at=now)
        Presence.objects.create(player=holder.player, fence="well", since=now)
        TeamRun.objects.create(team=team, quest=quest)
        ok(gm.post("control-points", name="Hill", **HERE._asdict()))
    positions.save_batch()
    Life.objects.filter(player__name="Fang").update(dose=40)


def choices(name, kind, model):
    """Values from the game that suit a parameter: of the columns named like it, or else of any of `model`."""
    if get_origin(kind) is UnionType:
        return [value for member in get_args(kind) for value in choices(name, member, model)]
    if get_origin(kind) is list:
        values = choices(name.removesuffix("s"), get_args(kind)[0], model)
        return [[], values[:2], values[-LONGEST_LIST:], *([one] for one in values)]
    if get_origin(kind) is type:
        return [model]
    if kind is NoneType:
        return [None]
    if kind is bool:
        return [False, True]
    own = [(model, field.attname) for field in model._meta.concrete_fields]
    others = [(other, field.attname) for other in apps.get_models() for field in other._meta.concrete_fields]
    for columns in (
        [pair for pair in own if pair[1] == name],
        [pair for pair in others if pair[1] == name and name.endswith("_id")],
        own,
    ):
        values = [
            value for table, column in columns for value in table._base_manager.values_list(column, flat=True)
        ]
        if values := sorted({value for value in values if type(value) is kind}):
            break
    if kind is datetime:
        values += [timezone.now() + timedelta(days=days) for days in (-400, 400)]
    return values


def in_full(row, within=()):
    """Models are equal by their keys alone, so this spells out all that was loaded, and as which type."""
    if not isinstance(row, Model) or row in within:
        return repr(getattr(row, "pk", row))
    related = {name: [other] for name, other in row._state.fields_cache.items()}
    related |= getattr(row, "_prefetched_objects_cache", {})
    return (
        type(row),
        {name: repr(value) for name, value in vars(row).items() if not name.startswith("_")},
        {name: [in_full(other, (*within, row)) for other in rows] for name, rows in related.items()},
    )


def test_each_answers_as_the_orm_does(populated):
    assert len(USES) > 10
    for use in USES:
        compare(use)


def compare(use):
    module, _dot, name = use.rpartition(".")
    query = getattr(import_module(module), name)
    hints = get_type_hints(query.__wrapped__)
    del hints["return"]
    # At run time `QuerySet[Player]` forgets its model.
    model_name = re.search(r"-> [\w.]*QuerySet\[(\w+)", inspect.getsource(query.__wrapped__))[1]
    model = query.__wrapped__.__globals__[model_name]
    tables = [one for one in apps.get_models() if issubclass(one, model)] if "model" in hints else [model]
    calls = []
    for table in tables:
        options = [choices(parameter, kind, table) for parameter, kind in hints.items()]
        calls += islice(product(*options), 100_000)
    Random(1).shuffle(calls)
    answered = 0
    for count, arguments in enumerate(calls):
        if count >= CALLS and answered:
            break
        expected = list(query.__wrapped__(*arguments))
        assert list(map(in_full, query(*arguments))) == list(map(in_full, expected)), (use, arguments)
        answered += bool(expected)
    assert answered, f"{use} found no rows: give it some in `populated`"
