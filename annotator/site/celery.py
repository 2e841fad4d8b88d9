import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.site.settings")

app = Celery("tripleloom")
app.config_from_object("django.conf:settings", namespace="CELERY")
# Without this, the web server's threads would each fall back to an unconfigured app.
app.set_default()
