from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class AnnotatorConfig(AppConfig):
    name = "annotator"

    def ready(self) -> None:
        """SQLite cannot remake a table that a trigger names, so migrations run without them."""
        triggers = import_module("annotator.models.triggers")

        def before(plan: list[Any], **others: Any) -> None:
            if plan:
                triggers.remove()

        pre_migrate.connect(before, self, weak=False)
        post_migrate.connect(lambda **others: triggers.install(), self, weak=False)
