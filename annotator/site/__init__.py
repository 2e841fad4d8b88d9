"""Settings, URLs, the Celery app, and the commands that run servers and workers."""

from annotator.site.celery import app as celery_app

__all__ = ["celery_app"]
