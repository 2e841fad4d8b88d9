import gc
import os
import sys

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from annotator.site.celery import app

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.site.settings")  # gunicorn begins here
application = get_wsgi_application()
# Loaded now, so that the first visitor and the first job do not wait for them.
reverse("projects")
app.connection_for_write().release()
app.amqp.producer_pool  # noqa: B018
gc.freeze()  # all that stays, and each full collection would hold up a request to walk it again
# After each statement, the thread that holds a project's lock waits this long for the interpreter.
sys.setswitchinterval(0.0005)
