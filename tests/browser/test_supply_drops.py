"""The example system, listed by its name and with no other file changed."""

import json
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.migrated import migrated_folder
from tests.support.server import SPOT, Server
from tests.support.services import Redis, wait_until

RELEASED = sorted(Path(__file__).parents[1].glob("released/*/examples.zip"))


@pytest.fixture(params=[None, *RELEASED], ids=lambda path: path.parent.name if path else "today")
def listed(request, tmp_path):
    """Today's example, and each release's as it was."""
    if request.param is None:
        return {"ZONEKEEPER_SYSTEMS": "examples.supply_drops"}
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(tmp_path / "plug-ins")
    return {"ZONEKEEPER_SYSTEMS": "supply_drops", "PYTHONPATH": str(tmp_path / "plug-ins")}


def test_a_listed_system_is_found_everywhere(tmp_path, chromium, listed):
    with (
        Redis() as redis,
        Server(migrated_folder(tmp_path / "data"), listed | {"REDIS_URL": redis.url}).start() as server,
    ):
        gm = server.new_game("raid")
        medkit, console = gm.artifact_type("Medkit"), chromium.admin(server, "raid")
        console.locator("nav.sections").get_by_role("link", name="Crates").click()
        console.get_by_role("link", name="Add crate").click()
        console.select_option("[name=item]", medkit["id"])
        console.fill("[name=latitude]", "{latitude}, {longitude}".format(**SPOT))
        console.click("[name=_save]")
        (tmp_path / "far.csv").write_text("latitude,longitude,type\n51.4,30.2,Medkit\n")
        server.command("importfile", "--game", "raid", "--as", "crates", str(tmp_path / "far.csv"))

        # No player is connected, so only beat can fire the timers.
        console.goto("/admin/")
        gm.let_time_pass(300)
        expect(console.locator("#feed").get_by_text("A crate has landed")).to_have_count(2)
        console.fill("#search", "crate")
        console.locator("#matches a").first.click()
        expect(console.locator("#details")).to_contain_text("Landed")

        winner, loser = gm.new_player("A"), gm.new_player("B")
        phone = chromium.phone(winner.join_url, SPOT)
        crate = min(winner.get("me")["markers"], key=lambda marker: marker["latitude"])
        phone.page.get_by_role("button", name="Open the crate").dblclick()
        expect(phone.notices).to_contain_text("Medkit is in your bag")
        expect(phone.marker({"markerId": crate["id"]})).to_have_count(0)
        late = loser.request("POST", "crates/open", {"markerId": crate["id"], **SPOT, "accuracy": 5})
        assert (late.json()["error"]["code"], winner.bag(), loser.bag()) == ("NO_CRATE", ["Medkit"], [])
        console.goto(f"/admin/world/player/{loser.id}/change/")
        expect(console.locator(".attempts")).to_contain_text("Open a crate")
        expect(console.locator(".attempts")).to_contain_text("No crate there")
        assert "Crates" in console.request.get("/admin/scores.csv").text()

        console.goto("/admin/afterwards/")
        console.fill("[name=name]", "Again")
        console.click("[name=clone]")
        wait_until(lambda: "Again" in console.inner_text("#header"), "the clone")
        cloned = "print(*Crate.objects.filter(game__slug='again').exclude(due_at=None).values_list('state'))"
        assert server.python(cloned) == "('falling',) ('falling',)"

        server.command("backup", str(tmp_path / "all.zip"))
        with zipfile.ZipFile(tmp_path / "all.zip") as backup:
            assert json.loads(backup.read("manifest.json"))["tables"]["supply_drops_crate"] == 4

        assert server.command("audit").stdout.count("in order") == 2
        server.python("Crate.objects.filter(game__slug='again').update(due_at=None)")
        assert (
            "Crate of Medkit is waiting, but has no deadline" in server.command("audit", check=False).stdout
        )


def test_crates_are_made_listed_and_edited_by_the_api(tmp_path):
    with Server(migrated_folder(tmp_path), {"ZONEKEEPER_SYSTEMS": "examples.supply_drops"}).start() as server:
        gm, other = server.new_game("raid"), server.new_game("other")
        crate = gm.post("crates", {"itemId": gm.artifact_type("Medkit")["id"], **SPOT})
        edited = gm.call("PATCH", f"crates/{crate['id']}", {"delayMinutes": 9})
        assert gm.get("crates")["items"] == [edited] == [crate | {"delayMinutes": 9}]
        assert other.request("PATCH", f"crates/{crate['id']}", {}).status_code == 404
        assert other.request("POST", "crates", {"itemId": crate["itemId"], **SPOT}).status_code == 422

        (tmp_path / "far.csv").write_text("latitude,longitude,type\n51.4,30.2,Medkit\n")
        server.command("importfile", "--game", "raid", "--as", "crates", str(tmp_path / "far.csv"))
        gm.post(f"changes/{gm.get('changes')['items'][0]['id']}/undo")
        assert gm.get("crates")["items"] == [edited]
