"""The product's settings, in a throw-away data folder and with no outside host."""

import atexit
import os
import shutil
import tempfile

data_dir = tempfile.mkdtemp(prefix="zonekeeper-tests-")
atexit.register(shutil.rmtree, data_dir, ignore_errors=True)
for name in [name for name in os.environ if name.startswith("ZONEKEEPER_")] + ["DATABASE_URL", "REDIS_URL"]:
    os.environ.pop(name, None)
os.environ.update(ZONEKEEPER_DATA_DIR=data_dir, ZONEKEEPER_TILE_URL="")

from game.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
