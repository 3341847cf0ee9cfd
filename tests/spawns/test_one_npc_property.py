from contextlib import suppress

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, rule

from spawns.actions import combat, integrity, lifecycle, placing
from spawns.models import Npc, SpawnPoint
from tests.support.factories import HERE, make_game, make_player
from tests.support.machines import GameMachine
from tests.support.npcs import make_point, make_template, reread
from world.engine.refusals import Refusal
from world.geo.fixes import Fix

pytestmark = pytest.mark.slow

INDEXES = st.integers(0, 20)


def pick(rows, index):
    rows = list(rows)
    return [rows[index % len(rows)]] if rows else []


class Field(GameMachine):
    @initialize()
    def set_up(self):
        self.game = make_game(attack_cooldown_seconds=0)
        self.player = make_player(self.game)
        self.templates = [make_template(self.game), make_template(self.game, "Boar", hit_points=20)]
        self.points, self.kills, self.damaged = [], 0, False
        self.add()

    def point(self, index):
        return SpawnPoint.objects.filter(pk=self.points[index % len(self.points)])

    @rule()
    def add(self):
        self.points.append(make_point(self.game, respawn_seconds=10, respawn_jitter_seconds=15).pk)

    @rule(index=INDEXES)
    def attack_any_npc_dead_or_alive(self, index):
        for npc in pick(Npc.objects.order_by("spawned_at", "point__created_at", "alive"), index):
            with suppress(Refusal):
                blow = combat.attack(player=self.player, marker_id=str(npc.pk), fix=Fix(*HERE, 5))
                self.kills += not blow.npc.alive

    @rule(seconds=st.sampled_from([1, 30]), twice=st.booleans())
    def tick(self, seconds, twice):
        self.clock.tick(seconds=seconds)
        if twice:
            self.clock.tick(seconds=0)

    @rule()
    def respawn_all(self):
        placing.respawn_all(game=self.game)
        assert Npc.objects.filter(alive=True).count() == SpawnPoint.objects.filter(enabled=True).count()

    @rule(index=INDEXES, template=st.integers(0, 1))
    def edit(self, index, template):
        for point in self.point(index):
            placing.edit_point(point=point, template=self.templates[template], respawn_seconds=index + 1)

    @rule(index=INDEXES, enabled=st.booleans())
    def switch(self, index, enabled):
        for point in self.point(index):
            placing.set_enabled(point=point, enabled=enabled)

    @rule(index=INDEXES, action=st.sampled_from([placing.respawn_now, placing.kill, placing.delete_point]))
    def step_in(self, index, action):
        for point in self.point(index):
            action(point=point)

    @rule(index=INDEXES, vanish=st.booleans())
    def damage(self, index, vanish):
        self.damaged = True
        if vanish:
            Npc.objects.filter(point__in=self.point(index)).delete()
        else:
            self.point(index).update(**dict.fromkeys(("next_spawn_at", "timer_at", "due_at"), self.clock.now))

    @rule()
    def repair(self):
        living = set(Npc.objects.filter(alive=True))
        integrity.check_integrity()
        self.damaged = False
        assert set(Npc.objects.filter(alive=True)) == living

    @invariant()
    def at_most_one_npc_a_point_and_each_kill_paid_once(self):
        points = list(SpawnPoint.objects.all())
        assert all(point.npcs.filter(alive=True).count() <= point.enabled for point in points)
        disordered = {point for point in points if not lifecycle.is_in_order(point, point.live_npc())}
        assert disordered == set(integrity.points_out_of_order())
        assert self.damaged or not disordered
        assert reread(self.player).xp == 7 * self.kills


def test_a_point_never_has_two_npcs(db, clock):
    Field.run(clock, examples=15)
