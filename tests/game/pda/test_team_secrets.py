"""Whatever happens, nothing of another team reaches a phone: by a route, in a frame or in a push."""

import json
from contextlib import suppress
from itertools import count
from random import Random
from typing import NamedTuple
from uuid import uuid4

import pytest
from django.db.models import Model
from django.utils import timezone

from artifacts.actions import placing
from artifacts.models import Artifact
from game.pda import snapshots
from game.push import notices
from landmarks.actions import create_landmark
from landmarks.models import Landmark
from spawns.actions.placing import edit_point
from spawns.models import SpawnPoint
from tags.actions import edit_tag, make_tags
from tags.models import Tag
from tests.support.api import PlayerApi
from tests.support.factories import HERE, make_artifact, make_game, make_player, make_quest, north, pick_up
from tests.support.feed_rig import FeedRig
from tests.support.npcs import make_point, make_template, reread
from tests.support.pda_model import comparable
from tests.support.player_routes import player_routes
from traders.actions.editing import create_trader
from traders.models import Trader
from world.engine.refusals import Refusal
from world.games.actions import games
from world.geo.geometry import Place
from world.messages.actions.messages import send_message
from world.messages.models import Message
from world.quests.actions import quests
from world.quests.models import Quest
from world.teams.actions import change_team, create_team
from world.tracking import positions

pytestmark = pytest.mark.slow

STEPS = 30


class Secret(NamedTuple):
    row: Model
    # What gives it away.
    words: list[str]
    # By which a player would act on it, each with a like one that means nothing.
    handles: list[tuple]
    place: Place = HERE


def secret_of(row):
    match row:
        case Artifact():
            words = [str(row.pk), row.marker_id, f"{row.latitude:.7f}"[:-1], row.type.name]
            return Secret(row, words, [(row.marker_id, row.marker_id[::-1]), (row.pk, uuid4())], row.place)
        case SpawnPoint():
            words = [str(row.pk), str(row.current_npc_id), f"{row.latitude:.7f}"[:-1], row.template.name]
            return Secret(row, words, [(row.current_npc_id, uuid4())], row.place)
        case Landmark():
            return Secret(row, [str(row.pk), f"{row.latitude:.7f}"[:-1], row.name], [], row.place)
        case Trader():
            words = [str(row.pk), f"{row.latitude:.7f}"[:-1], row.name]
            return Secret(row, words, [(row.pk, uuid4())], row.place)
        case Tag():
            return Secret(row, [str(row.pk), row.code, row.text], [(row.code, row.code[::-1])])
        case Quest():
            return Secret(row, [str(row.pk), row.title], [(row.pk, uuid4())])
        case Message():
            return Secret(row, [row.text], [(row.pk, row.pk + 10_000)])


class Play:
    def __init__(self, seed, clock, markers):
        self.dice, self.clock, self.numbers = Random(seed), clock, count(100)
        self.game = make_game(hold_seconds=0, markers=markers, inventory_slots=30)
        self.teams = [create_team(game=self.game, name=name) for name in ("Duty", "Freedom")]
        self.apis = [PlayerApi(make_player(self.game, f"Stalker {letter}")) for letter in "ABCD"]
        self.rows, self.rig, self.pushed_up_to = [], FeedRig(self.game), 0
        for api, team in zip(self.apis, (*self.teams, self.teams[0], None), strict=True):
            change_team(player=api.player, team=team)
            self.rig.join(api.player)
            self.rig.move(api.player, self.somewhere())
        self.makers = [
            self.artifact,
            self.npc,
            self.landmark,
            self.trader,
            self.tag,
            self.quest,
            self.message,
        ]
        for team in self.teams:
            for make in self.makers:
                self.rows.append(make([str(team.pk)]))

    def somewhere(self):
        return north(self.dice.uniform(0, 120))

    def someone(self):
        return reread(self.dice.choice(self.apis).player)

    def some(self, model):
        return reread(self.dice.choice([row for row in self.rows if isinstance(row, model)]))

    def some_teams(self):
        return sorted(
            str(team.pk) for team in self.dice.sample(self.teams, self.dice.choice([0, 1, 1, 1, 2]))
        )

    def name(self):
        return f"Secret {next(self.numbers)}"

    def artifact(self, team_ids):
        return make_artifact(
            self.game, self.somewhere(), self.name(), team_ids=team_ids, respawn_enabled=True
        )

    def npc(self, team_ids):
        return make_point(
            self.game, self.somewhere(), make_template(self.game, self.name()), team_ids=team_ids
        )

    def landmark(self, team_ids):
        place = self.somewhere()._asdict()
        return create_landmark(game=self.game, name=self.name(), team_ids=team_ids, **place)

    def trader(self, team_ids):
        place = self.somewhere()._asdict()
        return create_trader(game=self.game, name=self.name(), team_ids=team_ids, **place)

    def tag(self, team_ids):
        return make_tags(game=self.game, text=self.name(), xp=1, team_ids=team_ids)[0]

    def quest(self, team_ids):
        return make_quest(self.game, {self.some(Artifact).type.name: 1}, self.name(), team_ids=team_ids)

    def message(self, team_ids):
        return send_message(
            game=self.game, text=self.name(), team_ids=team_ids, urgent=self.dice.random() < 0.3
        )

    def step(self):
        self.dice.choice(
            [
                lambda: self.rows.append(self.dice.choice(self.makers)(self.some_teams())),
                lambda: self.rows.append(self.message(self.some_teams())),
                lambda: change_team(player=self.someone(), team=self.dice.choice([*self.teams, None])),
                lambda: placing.edit_artifact(artifact=self.some(Artifact), team_ids=self.some_teams()),
                lambda: placing.respawn_now(artifact=self.some(Artifact)),
                lambda: edit_point(point=self.some(SpawnPoint), team_ids=self.some_teams()),
                lambda: edit_tag(tag=self.some(Tag), team_ids=self.some_teams()),
                lambda: pick_up(self.someone(), self.some(Artifact)),
                lambda: quests.accept_quest(player=self.someone(), quest=self.some(Quest)),
                lambda: games.update_game(game=self.game, teammates_on_map=self.dice.random() < 0.8),
                positions.save_batch,
            ]
        )()

    def secrets_from(self, player):
        return [secret_of(row) for row in self.rows if not row.is_for(player.team_id)]

    def forbidden_words(self, player, everyone):
        words = {word for secret in self.secrets_from(player) for word in secret.words}
        # A kind of artifact is no secret once it is in their bag, or in a quest of theirs.
        words -= {entry.item.name for entry in player.bag.select_related("item")}
        for quest in (row for row in self.rows if isinstance(row, Quest) and row.is_for(player.team_id)):
            words -= {objective.item.name for objective in quest.objectives.all()}
        for other in everyone:
            if other != player and (other.team_id is None or other.team_id != player.team_id):
                words |= {str(other.pk), other.name}
        return words | {team.name for team in self.teams if team.pk != player.team_id}

    def pushes(self, everyone):
        events = list(self.game.events.filter(number__gt=self.pushed_up_to).order_by("number"))
        self.pushed_up_to = events[-1].number if events else self.pushed_up_to
        game = reread(self.game)
        due = notices.notices(game, events, {player.pk for player in everyone}, timezone.now())
        return [(notice.player_id, notices.payload(game, notice, "en").decode()) for notice in due]

    def check(self):
        """What a phone is told to forget, it knew: its model is strict about that."""
        self.rows = [reread(row) for row in self.rows]
        everyone = [reread(api.player) for api in self.apis]
        for pda in self.rig.pdas.values():
            pda.heard.clear()
        self.rig.catch_up()
        self.rig.move(self.dice.choice(everyone), self.somewhere())
        self.clock.shift(seconds=10)
        self.rig.catch_up()
        pushes = self.pushes(everyone)
        for player in everyone:
            pda, fresh = self.rig.pdas[player.pk], snapshots.fresh_snapshot(player)
            assert pda.state == comparable(json.loads(fresh))
            assert pda.state == comparable(json.loads(snapshots.polled_snapshot(player)))
            frames = [one | {"gone": None} for one in pda.heard if one["type"] != "marker.disappear"]
            told = fresh + json.dumps(frames) + "".join(text for to, text in pushes if to == player.pk)
            assert not [word for word in self.forbidden_words(player, everyone) if word in told]

    def try_every_route(self, api):
        everyone, player = [reread(one.player) for one in self.apis], reread(api.player)
        forbidden = self.forbidden_words(player, everyone)
        one_of_each = {type(secret.row): secret for secret in self.secrets_from(player)}.values()
        tries = [(secret, *pair) for secret in one_of_each for pair in secret.handles]
        assert tries
        for route in player_routes():
            for secret, handle, unknown in tries if route.takes_a_handle else tries[:1]:
                status, text = route.ask(api, handle, secret.place)
                assert status not in (401, 429, 500), route
                assert not [word for word in forbidden if word in text], route
                if route.takes_a_handle:
                    usual_status, usual_text = route.ask(api, unknown, secret.place)
                    assert status == usual_status, (route, secret.row)
                    # The answer to a malformed id says what is wrong with that very text.
                    assert status == 422 or text == usual_text, (route, secret.row)
            self.clock.shift(seconds=2)


@pytest.mark.parametrize(("seed", "markers"), [(1, "all"), (2, "quest")])
def test_nothing_of_another_team_reaches_a_phone(db, clock, seed, markers):
    snapshots._follower_of.cache_clear()
    play = Play(seed, clock, markers)
    for _step in range(STEPS):
        with suppress(Refusal, Quest.DoesNotExist):
            play.step()
        # Else the hub meets several changes at once.
        if play.dice.random() < 0.5:
            play.check()
    play.check()
    play.try_every_route(play.dice.choice(play.apis))
