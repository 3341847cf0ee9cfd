"""A snapshot plus the messages since equals a fresh snapshot, however catch-ups are timed."""

import json
from contextlib import suppress
from random import Random

import pytest
from django.core.exceptions import ValidationError
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, rule

from artifacts.actions import extraction, placing
from artifacts.models import Artifact
from collectibles.actions import visiting
from collectibles.actions.defining import save_collectible
from game.pda import snapshots
from spawns.actions import combat
from spawns.actions.placing import edit_point, respawn_all
from tests.support.clock import after
from tests.support.factories import (
    make_artifact,
    make_game,
    make_player,
    make_quest,
    make_type,
    north,
    pick_up,
)
from tests.support.feed_rig import FeedRig
from tests.support.machines import GameMachine
from tests.support.npcs import make_point, make_template, reread
from tests.support.pda_model import assert_true_part, comparable
from tests.support.rooms import make_collectible, make_rule
from world.engine.refusals import Refusal
from world.games.actions import games
from world.geo.fixes import Fix
from world.items import actions as items
from world.players import actions as players
from world.quests.actions import quests

pytestmark = pytest.mark.slow

PLAYERS = st.integers(0, 1)
INDEXES = st.integers(0, 5)
PLACES = st.sampled_from([0, 24, 45, 90, 190, 600]).map(north)
TYPES = st.sampled_from(["Moonlight", "Flash"])
SETTINGS = st.sampled_from(
    [
        *({"markers": "quest"}, {"markers": "all"}, {"detection_radius_meters": 60}, {"inventory_slots": 9}),
        *({"marker_range_meters": 100}, {"marker_range_meters": None}),
    ]
)
EDITS = st.sampled_from(
    [
        {"place": north(30)},
        {"place": north(400)},
        {"respawn_enabled": False},
        {"expires_at": after(minutes=2)},
        {"expires_at": None},
        {"starts_at": after(minutes=6)},
    ]
)


class Play(GameMachine):
    """Every rule changes the game; `hub_acts` then decides what the feed learns of it, and when."""

    @initialize(markers=st.sampled_from(["all", "quest"]), hub_seed=st.integers(0, 1000))
    def set_up(self, markers, hub_seed):
        self.game = make_game(hold_seconds=0, inventory_slots=3, markers=markers)
        self.players = [make_player(self.game, name) for name in ("Strelok", "Fang")]
        self.quests = [
            make_quest(self.game, {"Moonlight": 2}, reward_xp=5, repeatable=True),
            make_quest(self.game, {"Flash": 1}, reward_item=make_type(self.game, "Medal")),
        ]
        self.artifact_ids = []
        self.spawn(north(0), "Moonlight", respawns=True, scheduled=False)
        self.spawn(north(45), "Flash", respawns=True, scheduled=False)
        self.point = make_point(
            self.game, north(10), make_template(self.game, hit_points=20), respawn_seconds=60
        )
        make_rule(self.game, 20, 58, 1), make_rule(self.game, 58, 59, 1)
        self.lying = [make_collectible(self.game, room, respawn=1) for room in (1, 1, 2)]
        visiting.enter_room(player=self.players[0], number=1)
        self.rig, self.hub_dice, self.unapplied = FeedRig(self.game), Random(hub_seed), None
        for player in self.players:
            self.rig.join(player)
        self.resuming = [self.rig.connect(player, partial=True) for player in self.players]
        self.accept(0, 0)
        self.walk(0, north(24), 5)

    def artifacts_at(self, index):
        """One artifact, or none if it was deleted."""
        return Artifact.objects.filter(pk=self.artifact_ids[index % len(self.artifact_ids)])

    @rule(place=PLACES, type_name=TYPES, respawns=st.booleans(), scheduled=st.booleans())
    def spawn(self, place, type_name, respawns, scheduled):
        values = {"respawn_enabled": respawns, "starts_at": after(minutes=1) if scheduled else None}
        artifact = make_artifact(self.game, place, type_name, respawn_delay_minutes=1, **values)
        self.artifact_ids.append(artifact.pk)

    @rule(index=INDEXES, edit=EDITS)
    def edit(self, index, edit):
        for artifact in self.artifacts_at(index):
            with suppress(ValidationError):
                placing.edit_artifact(artifact=artifact, **edit)

    @rule(index=INDEXES, action=st.sampled_from([placing.respawn_now, placing.delete_artifact]))
    def revive_or_delete(self, index, action):
        for artifact in self.artifacts_at(index):
            action(artifact=artifact)

    @rule(who=PLAYERS, index=INDEXES)
    def take(self, who, index):
        for artifact in self.artifacts_at(index):
            with suppress(Refusal):
                pick_up(self.players[who], artifact)

    @rule(who=PLAYERS, index=INDEXES, cancel=st.booleans())
    def hold(self, who, index, cancel):
        for artifact in self.artifacts_at(index):
            request = {"player": self.players[who], "marker_id": artifact.marker_id}
            with suppress(Refusal):
                if cancel:
                    extraction.cancel_extraction(**request)
                else:
                    extraction.start_extraction(**request, fix=Fix(*artifact.place, 5))

    @rule(who=PLAYERS, index=st.integers(0, 1))
    def accept(self, who, index):
        with suppress(Refusal):
            quests.accept_quest(player=self.players[who], quest=self.quests[index])

    @rule(who=PLAYERS)
    def discard(self, who):
        with suppress(Refusal):
            items.discard(player=self.players[who], slot=1)

    @rule(who=PLAYERS)
    def attack(self, who):
        point = reread(self.point)
        with suppress(Refusal):
            combat.attack(
                player=self.players[who], marker_id=str(point.current_npc_id), fix=Fix(*point.place, 5)
            )

    @rule(place=PLACES, anew=st.booleans())
    def move_npc(self, place, anew):
        edit_point(point=self.point, place=place)
        if anew:
            respawn_all(game=self.game)

    @rule(who=PLAYERS, room=st.sampled_from([None, 1, 2]))
    def visit(self, who, room):
        if room:
            visiting.enter_room(player=self.players[who], number=room)
        else:
            visiting.leave_room(player=self.players[who])

    @rule(who=PLAYERS, index=st.integers(0, 2), by_gm=st.booleans())
    def take_or_move_collectible(self, who, index, by_gm):
        spawn = self.lying[index]
        with suppress(Refusal):
            if by_gm:
                save_collectible(spawn=spawn, x=who * 900)
            else:
                visiting.take(player=self.players[who], room_number=spawn.room.number, number=spawn.number)

    @rule(change=SETTINGS)
    def configure(self, change):
        games.update_game(game=self.game, **change)

    @rule(number=INDEXES)
    def reword(self, number):
        items.save_item(item=make_type(self.game), value=number)
        players.rename_player(player=self.players[0], name=f"Number {number}")

    @rule(who=PLAYERS, place=PLACES, accuracy=st.sampled_from([0, 5, 80]))
    def walk(self, who, place, accuracy):
        self.rig.move(self.players[who], place, accuracy)

    @rule(seconds=st.sampled_from([31, 61, 301]), skipping=st.booleans())
    def pass_time(self, seconds, skipping):
        if skipping:
            games.fast_forward(game=self.game, seconds=seconds)
        else:
            self.clock.tick(seconds=seconds)

    @rule(who=PLAYERS)
    def reconnect(self, who):
        self.finish_late_catch_up()
        self.rig.leave(self.players[who])
        self.rig.join(self.players[who])
        self.rig.connect(self.players[who], partial=True, pda=self.resuming[who])

    def finish_late_catch_up(self):
        if self.unapplied:
            self.rig.apply(self.unapplied)
            self.unapplied = None

    @invariant()
    def hub_acts(self):
        how = self.hub_dice.choice(["on time", "on time", "dropped", "doubled", "late"])
        if how == "dropped":
            return
        self.finish_late_catch_up()
        reading = self.rig.read()
        if how == "late":
            self.unapplied = reading
            return
        for _time in range(2 if how == "doubled" else 1):
            self.rig.apply(reading)
        for player, resuming in zip(self.players, self.resuming, strict=True):
            fresh = comparable(json.loads(snapshots.fresh_snapshot(player)))
            assert self.rig.pdas[player.pk].state == fresh
            assert_true_part(resuming.state, fresh)
        assert comparable(json.loads(snapshots.polled_snapshot(player))) == fresh


def test_a_snapshot_plus_messages_equals_a_fresh_snapshot(db, clock):
    Play.run(clock, examples=20)
