import atexit
import gc
import io
import os
import sys
from importlib import import_module

from django.core.management import execute_from_command_line


def main() -> None:
    # By default, looking for garbage takes a fifth of a short command, half of that at its exit.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.site.settings"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # the locale's own may have no Chinese
    try:
        import_module(os.environ["DJANGO_SETTINGS_MODULE"])
    except (OSError, ValueError) as error:
        sys.exit(f"TRIPLELOOM_HOME, TRIPLELOOM_URL or DATABASE_URL cannot be used: {error}")
    execute_from_command_line()
