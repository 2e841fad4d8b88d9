"""Settings, URLs, the Celery app, and the commands that run servers and workers."""
