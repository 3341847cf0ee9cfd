import re

from django.test import Client


def test_the_installed_console_starts_where_an_account_and_a_card_can_sign_in(db):
    app = Client()
    manifest = app.get("/crew/manifest.webmanifest").json()
    assert (manifest["display"], manifest["scope"]) == ("standalone", "/")
    start = app.get(manifest["start_url"], follow=True).text
    assert 'name="password"' in start and 'href="/crew/"' in start
    by_card = app.get("/crew/").text
    assert 'name="code"' in by_card and 'href="/admin/login/"' in by_card
    assert re.findall(r'rel="manifest" href="(.*?)"', by_card) == ["/crew/manifest.webmanifest"]
