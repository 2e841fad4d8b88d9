import sys
from collections.abc import Iterable

from django.apps import apps
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from annotator.actions.backups.saving import copy_sqlite, safety_copy
from annotator.actions.base import RefusedError
from annotator.actions.locks import site_lock
from annotator.models import triggers


def bring_up_to_date() -> None:
    with site_lock("migrate"):
        executor = MigrationExecutor(connection)
        applied, known = executor.loader.applied_migrations, executor.loader.graph.nodes
        if any(key[0] in ("annotator", "ontology") and key not in known for key in applied):
            raise RefusedError("A newer version of Tripleloom has used this database. Upgrade.")
        if not applied:
            _create_tables(executor, known)
        elif executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if connection.vendor == "sqlite":
                copy_sqlite(kept := safety_copy("migration", ".sqlite3"))
                print(f"Upgrading the database. A copy of it is in {kept}.", file=sys.stderr)
            call_command("migrate", verbosity=0)
        triggers.install()  # an upgrade may have been stopped after its migrations


def _create_tables(executor: MigrationExecutor, migrations: Iterable[tuple[str, str]]) -> None:
    """As the migrations would leave them, in a tenth of the time, and all or none."""
    executor.recorder.ensure_schema()
    with connection.constraint_checks_disabled(), transaction.atomic():
        with connection.schema_editor() as editor:
            for model in apps.get_models():
                editor.create_model(model)
        emit_post_migrate_signal(0, False, connection.alias)
        for app, name in migrations:
            executor.recorder.record_applied(app, name)
