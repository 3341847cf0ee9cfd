import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from collectibles.models import Collectible
from tests.support.admin import Admin

PAGE = "/admin/import/"
CONFIG = '[items]\n1 = "<i>Cap"\n[room.4]\nspawns = [{ id = 1, item = 1, x = 1, y = 2, respawn = 3 }]'


def upload(admin, game, text=CONFIG):
    return admin.post(PAGE, {"_game": game.slug, "files": SimpleUploadedFile("a.toml", text.encode())})


def test_the_page_previews_then_imports_once_into_the_pinned_game(game, other_game):
    admin = Admin(game, other_game)
    preview = upload(admin, game)
    assert "room 4, spawn 1" in preview.text
    assert "&lt;i&gt;Cap" in preview.text
    assert not Collectible.objects.exists()

    confirmation = {"_game": game.slug, "ticket": preview.context["ticket"]}
    assert "has expired" in admin.post(PAGE, confirmation | {"_game": other_game.slug}).text
    assert "Added: 3" in admin.post(PAGE, confirmation, follow=True).text
    assert Collectible.objects.get().game == game
    assert "already imported" in admin.post(PAGE, confirmation).text
    assert "would change nothing" in upload(admin, game).text
    assert "[room.4]" in admin.text("/admin/export/collectibles.toml")


def test_the_page_lists_problems_and_offers_no_confirmation(game):
    page = upload(Admin(game), game, CONFIG.replace("x = 1, ", "")).text
    assert "a.toml, room 4, id 1: x is missing." in page
    assert 'name="ticket"' not in page


def test_the_page_takes_the_game_masters_role(game):
    admin = Admin(game)
    admin.user.groups.clear()
    admin.user.user_permissions.add(Permission.objects.get(codename="view_room"))
    assert upload(admin, game).status_code == 403
    assert admin.get("/admin/export/collectibles.toml").status_code == 403


def test_the_commands_import_and_export(game, tmp_path, capsys):
    path = tmp_path / "a.toml"
    path.write_text(CONFIG)
    with pytest.raises(CommandError, match=r"gone\.toml: No such file"):
        call_command("importfile", "--game", game.slug, path, tmp_path / "gone.toml")
    call_command("importfile", "--game", game.slug, path, "--dry-run")
    assert "Added: 3" in capsys.readouterr().out
    assert not Collectible.objects.exists()
    call_command("importfile", "--game", game.slug, path)
    call_command("exportfile", "--game", game.slug, path)
    call_command("importfile", "--game", game.slug, path)
    assert capsys.readouterr().out.endswith("Nothing to change.\n")


def test_the_command_checks_players_in(game, tmp_path, capsys):
    (path := tmp_path / "a.csv").write_bytes("#,Name\n1,Młyn".encode("cp1250"))
    call_command("importfile", "--game", game.slug, path, "--as", "players", "--encoding", "cp1250")
    assert game.players.get().name == "Młyn"
    assert "1250" in capsys.readouterr().out
