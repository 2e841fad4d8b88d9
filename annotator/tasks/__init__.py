"""Celery tasks: each turns a Job row into actions."""
