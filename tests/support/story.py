"""Sets up quests and teams through the GM's API."""

from tests.support.api import ok
from tests.support.factories import make_type


def quests_of(api):
    """By title: the status, and the progress in each objective."""
    return {
        quest["title"]: (quest["status"], [goal["progress"] for goal in quest["objectives"]])
        for quest in api.me()["quests"]
    }


class Story:
    def __init__(self, gm):
        self.gm, self.game = gm, gm.game

    def collecting(self, count, name="Moonlight"):
        return {"kind": "collect", "targetId": str(make_type(self.game, name).pk), "count": count}

    def try_quest(self, title="Q", needs=1, **values):
        usual = {"title": title, "objectives": [self.collecting(needs)], "rewardXp": 10}
        return self.gm.post("quests", **usual | values)

    def quest(self, title="Q", needs=1, **values):
        return ok(self.try_quest(title, needs, **values))

    def edit(self, quest, **values):
        return ok(self.gm.patch(f"quests/{quest['id']}", **values))

    def team(self, name, *members):
        team_id = ok(self.gm.post("teams", name=name))["id"]
        for api in members:
            self.join(api, team_id)
        return team_id

    def join(self, api, team_id):
        ok(self.gm.patch(f"players/{api.player.pk}", teamId=team_id))

    def accept(self, api, quest):
        return api.post(f"quests/{quest['id']}/accept")

    def collect(self, api, name="Moonlight"):
        api.pick_up(self.gm.spawn(type_name=name))

    def confirm(self, api, quest, **body):
        return self.gm.post(f"players/{api.player.pk}/quests/{quest['id']}/confirm", **body)
