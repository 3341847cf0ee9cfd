import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from artifacts.models import Artifact
from tests.support.admin import Admin
from tests.support.factories import make_type

PAGE = "/admin/import/"


def square(size):
    ring = f"30,50 {30 + size},50 {30 + size},{50 + size} 30,{50 + size} 30,50"
    outline = f"<LinearRing><coordinates>{ring}</coordinates></LinearRing>"
    return f"<Polygon><outerBoundaryIs>{outline}</outerBoundaryIs></Polygon>"


LAYERS = {
    "Boundary": square(0.01),
    "Lake": square(0.001),
    "Rare": "<Point><coordinates>30.005,50.005</coordinates></Point>",
    "Common": "<Point><coordinates>30.006,50.006</coordinates></Point>",
}
FOLDERS = (
    f"<Folder><name>{name}</name><Placemark>{one}</Placemark></Folder>" for name, one in LAYERS.items()
)
KML = f"<kml><Document>{''.join(FOLDERS)}</Document></kml>"


def confirm(admin, page):
    fields = {}
    for name, value in re.findall(r'name="(\w+)" value="(.*?)"', page.text.split('id="import_form"')[1]):
        fields.setdefault(name, []).append(value)
    return admin.post(PAGE, fields, follow=True)


def types(game):
    return sorted(Artifact.objects.filter(game=game).values_list("type__name", flat=True))


def test_layers_get_likely_roles_and_types_in_one_import(game):
    admin = Admin(game)
    confirm(admin, admin.post(PAGE, {"files": SimpleUploadedFile("a.kml", KML.encode())}))
    assert sorted(game.areas.values_list("kind", flat=True)) == ["boundary", "no-go"]
    assert types(game) == ["Common", "Rare"]


def test_the_gm_chooses_for_each_layer(game):
    admin = Admin(game)
    first = admin.post(PAGE, {"files": SimpleUploadedFile("a.kml", KML.encode())}).context
    chosen = {
        "upload": first["upload"],
        "layer": [layer.key for layer, *_rest in first["layers"]],
        "layer_role": ["boundary", "zone", "artifacts", "-"],
        "layer_type": ["", "", "Flash", ""],
    }
    confirm(admin, admin.post(PAGE, chosen))
    assert sorted(game.areas.values_list("kind", flat=True)) == ["boundary", "zone"]
    assert types(game) == ["Flash"]


def test_the_command_takes_one_layer(game, tmp_path):
    (path := tmp_path / "a.kml").write_text(KML)
    with pytest.raises(CommandError, match="Layers: Rare, Common, Boundary, Lake"):
        call_command("importfile", "--game", game.slug, path, "--as", "no-go", "--layer", "Sea")
    call_command("importfile", "--game", game.slug, path, "--as", "no-go", "--layer", "lake")
    assert game.areas.get().kind == "no-go"


def test_a_refusal_counts_only_the_chosen_layer(game, tmp_path):
    (path := tmp_path / "a.kml").write_text(KML)
    with pytest.raises(CommandError, match=r"as boundary\. Points: 1\. Outlines: 0\."):
        call_command("importfile", "--game", game.slug, path, "--as", "boundary", "--layer", "Rare")


def test_spellings_of_a_type_are_one_type(game, tmp_path):
    make_type(game, "Moonlight")
    names = ["MOONLIGHT", "Moonlight.", "\uff2d\uff4f\uff4f\uff4elight", "Flash", "flash"]
    rows = "".join(f"\n{name},50.00{number},30" for number, name in enumerate(names))
    (path := tmp_path / "a.csv").write_text(f"type,lat,lng{rows}", encoding="utf-8")
    for _again in range(2):
        call_command("importfile", "--game", game.slug, path, "--as", "artifacts")
        assert types(game) == ["Flash"] * 2 + ["Moonlight"] * 3


@pytest.mark.parametrize(
    ("name", "text"), [("a.csv", "type,lat,lng\nMłyn,50,30"), ("a.toml", '[items]\n1 = "Młyn"')]
)
def test_the_encoding_is_shown_and_can_be_chosen(game, tmp_path, capsys, name, text):
    (path := tmp_path / name).write_bytes(text.encode("cp1250"))
    call_command("importfile", "--game", game.slug, path, "--as=artifacts", "--encoding=cp1252", "--dry-run")
    assert re.search("read as windows-1252: .*M³yn", capsys.readouterr().out)
    admin = Admin(game)
    first = admin.post(PAGE, {"files": SimpleUploadedFile(name, path.read_bytes())})
    assert '<select name="encoding"' in first.text
    page = admin.post(
        PAGE, {"upload": first.context["upload"], "role": "artifacts", "encoding": "windows-1250"}
    )
    assert re.search("read as windows-1250: .*Młyn", page.text)
    assert "read as windows-1250" in confirm(admin, page).text
    assert game.items.get().name == "Młyn"
