"""The PDA's code under its version's address, and the three forms of its page."""

import gzip
import json
import re

import brotli
import pytest

from game.pda.bundle import Bundle, bundle
from game.pda.linking import link
from game.pda.modules import Unsupported
from world.surfaces.pda import Pda, pda_parts


def data_of(page, name):
    return json.loads(re.search(f'<script id="{name}"[^>]*>(.*?)</script>', page.text)[1])


def test_the_worker_stores_all_that_the_page_names_and_may_keep_it_for_ever(client, player):
    page = client.get(f"/join/{player.token}/", follow=True)
    shell = json.loads(client.get("/pda/worker.js").text.partition(";\n")[0].removeprefix("self.SHELL = "))
    named = set(re.findall(r'(?:src|href)="(/pda/code/[^"]+)"', page.text))
    assert len(named) == 5
    assert named | {bundle().root + "pda/scan/dialog.js"} <= set(shell["files"])
    for url in [*shell["files"], *(url for part in shell["optional"] for url in part)]:
        assert "immutable" in client.get(url)["Cache-Control"], url


def test_a_file_is_packed_as_the_phone_likes_and_belongs_to_one_version(client, db):
    url = bundle().root + "pda/boot.js"
    plain = client.get(url)
    assert plain["Content-Type"].startswith("text/javascript")
    for offered, unpack in (("gzip, br", brotli.decompress), ("gzip, deflate", gzip.decompress)):
        assert unpack(client.get(url, headers={"Accept-Encoding": offered}).content) == plain.content
    assert client.get(url.replace(bundle().version, "older")).status_code == 404
    for name in ("lost.js", "../settings.js", "leaflet.js/"):
        assert client.get(bundle().root + name, follow=True).status_code == 404


def test_only_the_page_after_a_join_has_a_snapshot_and_it_cannot_be_stored(client, player):
    first = client.get(f"/join/{player.token}/", follow=True)
    assert data_of(first, "snapshot")["player"]["name"] == player.name
    assert first["Vary"] == "*"
    copy = client.get("/pda/", {"copy": bundle().version})
    assert data_of(copy, "snapshot") is None
    assert "*" not in copy["Vary"]
    assert client.get("/pda/", {"copy": "older"}).status_code == 409
    del client.cookies["joined"]
    assert data_of(client.get("/pda/"), "snapshot") is None


def test_a_plug_in_keeps_its_syntax_and_shares_the_core(settings, tmp_path, monkeypatch):
    without = bundle()
    (tmp_path / "crates").mkdir()
    (tmp_path / "crates" / "pda.js").write_text(
        'import * as kit from "/static/pda/toolkit.js";\nexport default await import("./lid.js");'
    )
    (tmp_path / "crates" / "lid.js").write_text('import { h } from "../world/dom.js";')
    settings.STATICFILES_DIRS = [*settings.STATICFILES_DIRS, tmp_path]
    parts = (*pda_parts(), Pda(scripts=("crates/pda.js",)))
    monkeypatch.setattr("world.surfaces.pda.pda_parts", lambda: parts)
    made = Bundle()
    assert made.files["crates/pda.js"].startswith('import * as kit from "../pda/toolkit.js";')
    assert {"pda/toolkit.js", "crates/lid.js", "world/dom.js"} <= set(made.stored_by(["crates/pda.js"]))
    assert made.loaded_by(["world/dom.js"]) == ["world/dom.js", "pda/app.js"]
    assert made.version != without.version


@pytest.mark.parametrize(
    "source",
    [
        "export default 1;",
        'import all from "./b.js";',
        'import * as all from "./b.js";',
        'export * from "./b.js";',
        'import { lost } from "./b.js";',
        'import "/static/b.js";',
        "fetch(import.meta.url);",
        "const = 1;",
    ],
)
def test_what_cannot_be_linked_truly_is_refused(source):
    with pytest.raises(Unsupported, match=r"a\.js"):
        link({"a.js": source, "b.js": "export const one = 1;"}.__getitem__, "a.js", [], [])
