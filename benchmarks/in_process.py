"""For a benchmark that calls the app's actions itself."""

import os
from importlib import import_module
from typing import Any

import django

from benchmarks.driving import Site


def module_in(site: Site, name: str) -> Any:
    """A module that uses the app's models can be imported only once Django knows its site."""
    site.run("setup")
    os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="annotator.site.settings")
    django.setup()
    return import_module(name)


def call_in(site: Site, module: str, function: str, *arguments: object) -> Any:
    return getattr(module_in(site, module), function)(*arguments)
