import json

import pytest


@pytest.mark.parametrize(("language", "text"), [("de", "Spiel pausieren?"), ("uk", "Призупинити гру?")])
def test_the_admins_scripts_get_the_consoles_texts(admin_client, language, text):
    script = admin_client.get("/admin/jsi18n/", headers={"Accept-Language": language}).content.decode()
    assert json.dumps(text) in script
