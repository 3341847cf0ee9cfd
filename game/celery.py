import os

from celery import Celery, signals
from kombu.transport.virtual import QoS

from game import garbage

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "game.settings")
# `serve` and `migrate` run Django's checks. Here they would load every route, and double the start-up.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

# Ticks are neither acknowledged (see the settings) nor handed back. The next tick does as well, and a worker
# that tried either on a connection that Redis had dropped would crash.
QoS.restore_at_shutdown = False

app = Celery("zonekeeper")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
signals.worker_init.connect(lambda **_: garbage.prepare(), weak=False)
signals.task_postrun.connect(lambda **_: garbage.collect_if_due(), weak=False)
