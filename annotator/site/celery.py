from celery import Celery
from celery.signals import task_prerun
from django.db import close_old_connections

# Celery's Django fixup would let any file in the current folder stand in for a library.
app = Celery("tripleloom", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
# Without this, the web server's threads would each fall back to an unconfigured app.
app.set_default()
task_prerun.connect(close_old_connections)  # the database may have restarted since the last task
