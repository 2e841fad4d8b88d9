"""A peer in a virtual environment of its own, under gunicorn on loopback."""

import os
import socket
import sqlite3
import subprocess
import venv
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import psutil

from benchmarks.services import free_port, kill, wait_until

_WORKERS = 2


class Host:
    def __init__(self, folder: Path, requirements: Sequence[str], home: Path) -> None:
        self._programs, self._home = folder.absolute() / "bin", home
        installed, wanted = folder / "requirements.txt", "\n".join([*requirements, "gunicorn"])
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}
        if not installed.exists() or installed.read_text() != wanted:
            print(f"Installing {requirements[0]} in {folder}", flush=True)
            venv.create(folder, with_pip=True)
            subprocess.check_call([self._programs / "pip", "install", "--quiet", *wanted.split()])
            installed.write_text(wanted)
        [self.packages] = folder.absolute().glob("lib/python*/site-packages")

    def set(self, settings: Mapping[str, object]) -> None:
        self.environment |= {name: str(value) for name, value in settings.items()}

    def run(self, *command: str) -> None:
        with self.started(*command) as process:
            if process.wait():
                raise SystemExit((self._home / "log").read_text()[-2000:])

    @contextmanager
    def started(self, program: str, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
        with (self._home / "log").open("ab") as log:
            process = subprocess.Popen(
                [self._programs / program, *arguments],
                env=self.environment,
                cwd=self._home,
                stdout=log,
                stderr=log,
            )
        try:
            yield process
        finally:
            kill(process)

    @contextmanager
    def serving(self, application: str) -> Iterator[tuple[str, list[psutil.Process]]]:
        """Label Studio's own command runs a development server. doccano's binds every address."""
        port = free_port()
        flags = f"--bind 127.0.0.1:{port} --workers {_WORKERS} --threads 4 --preload --timeout 600"
        with self.started("gunicorn", *flags.split(), application) as process:
            master = psutil.Process(process.pid)
            wait_until(
                lambda: len(master.children()) == _WORKERS and _answers(port), "gunicorn", 300
            )
            yield f"http://127.0.0.1:{port}", master.children()


def execute(database: Path, script: str) -> None:
    with closing(sqlite3.connect(database, timeout=60)) as connection:
        connection.executescript(script)


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", port))
