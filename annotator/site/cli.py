import atexit
import gc
import io
import os
import sys
from importlib import import_module
from importlib.metadata import version

from django.core.management import ManagementUtility, get_commands


class _Program(ManagementUtility):
    def main_help_text(self, commands_only: bool = False) -> str:
        """Django's own commands still work, but would bury these."""
        own = sorted(name for name, app in get_commands().items() if app.startswith("annotator"))
        usage = f"Usage: {self.prog_name} COMMAND [--help]. To start the site: serve. The commands:"
        return "\n  ".join([usage, *own])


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
        sys.exit(f"Check TRIPLELOOM_HOME and the other settings: {error}")
    if sys.argv[1:] in (["version"], ["--version"]):
        print(version("tripleloom"))
    else:
        _Program().execute()
