import os

from celery import Celery
from kombu.transport.redis import QoS

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "game.settings")

# A worker that loses Redis would crash in handing back the ticks that it holds, which nobody needs.
QoS.restore_at_shutdown = False

app = Celery("zonekeeper")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
