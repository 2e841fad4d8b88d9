"""The two set-ups, as processes that can be killed."""

import json
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import psutil
import psycopg
import redis
import yaml

from benchmarks.driving import MANAGE, Site
from benchmarks.services import PostgreSQL, Redis, free_port, kill, wait_until

_COMPOSE = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())
# As near as a plain process comes to `cpu_shares: 100`. Linux shares time out among sessions first.
_YIELDING = ["setsid", "sh", "-c", 'echo 10 2>/dev/null >/proc/self/autogroup; exec "$@"', "sh"]


class Deployment(ExitStack):
    name: str
    site: Site

    def __init__(self, folder: Path, **settings: str) -> None:
        super().__init__()
        self.folder, self.home, self.port = folder, folder / "home", free_port()
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def start(self) -> None:
        """Whatever is not running, as a supervisor would."""
        raise NotImplementedError

    def kill_worker(self, queue: str) -> None:
        raise NotImplementedError

    def empty_broker(self) -> None:
        raise NotImplementedError

    def kill_broker(self) -> None:
        raise NotImplementedError

    def kill_database(self) -> None:
        raise NotImplementedError

    def rows(self, query: str) -> list[Any]:
        raise NotImplementedError

    def value(self, query: str) -> Any:
        return self.rows(query)[0][0]

    def kill_web(self) -> None:
        kill(self.processes["web"])

    def stop(self, queue: str) -> None:
        """Its worker, or else the `serve` that it belongs to."""
        process = self.processes.get(queue) or self.processes["web"]
        process.terminate()
        process.wait(30)

    def spawn(self, name: str, command: list[str], site: Site | None = None) -> None:
        if name not in self.processes or self.processes[name].poll() is not None:
            environment = (site or self.site).environment
            self.processes[name] = subprocess.Popen(
                command, env=environment, stdout=subprocess.DEVNULL, cwd=Path(MANAGE[1]).parent
            )
            self.callback(kill, self.processes[name])

    def wait_for_web(self) -> None:
        def answers() -> bool:
            with suppress(OSError), urlopen(f"http://127.0.0.1:{self.port}/health/"):
                return True
            return False

        wait_until(answers, "the web server")


class OneMachine(Deployment):
    name = "`serve` on SQLite"

    def __init__(self, folder: Path, **settings: str) -> None:
        super().__init__(folder)
        self.site = Site(self.home, DATABASE_URL="", CELERY_BROKER_URL="", **settings)

    def start(self) -> None:
        self.spawn("web", [*MANAGE, "serve", "--port", str(self.port)])
        self.wait_for_web()

    def kill_worker(self, queue: str) -> None:
        children = psutil.Process(self.processes["web"].pid).children()
        [worker] = (child for child in children if queue in child.cmdline())
        worker.kill()

    def empty_broker(self) -> None:
        shutil.rmtree(self.home / "broker", ignore_errors=True)

    def kill_broker(self) -> None:
        """The embedded one lives in `serve` and in its folder."""
        self.kill_web()
        self.empty_broker()

    def kill_database(self) -> None:
        """Every process that has SQLite open."""
        self.kill_web()

    def rows(self, query: str) -> list[Any]:
        with closing(sqlite3.connect(self.home / "db.sqlite3", timeout=30)) as database:
            return database.execute(query).fetchall()


class Composed(Deployment):
    """The commands of docker-compose.yml as plain processes."""

    name = "Compose's commands on PostgreSQL and Redis"
    services = {"web": "web", "short": "worker", "models": "model-worker"}

    def __init__(self, folder: Path, **settings: str) -> None:
        super().__init__(folder)
        self.database = self.enter_context(PostgreSQL(folder))
        self._connection = self._connect()
        self.broker = self.enter_context(Redis())
        addresses = {"DATABASE_URL": self.database.url, "CELERY_BROKER_URL": self.broker.url}
        self.settings = addresses | settings
        self.site = Site(self.home, **self.settings)
        subprocess.check_output(self.command("setup"), env=self.site.environment)

    def command(self, service: str, *, health_check: bool = False) -> list[str]:
        about = _COMPOSE["services"][service]
        line = about["healthcheck"]["test"] if health_check else about["command"]
        line = line.replace("0.0.0.0", "127.0.0.1").replace(":8000", f":{self.port}")
        program, *arguments = shlex.split(line)
        python = [sys.executable]
        known = {"tripleloom": MANAGE, "python": python, "gunicorn": [*python, "-m", "gunicorn"]}
        return [*known[program], *arguments]

    def healthy(self, service: str) -> bool:
        command = self.command(service, health_check=True)
        return not subprocess.run(
            command, env=self.site.environment, capture_output=True
        ).returncode

    def start(self) -> None:
        for server in (self.database, self.broker):
            if server.process.poll() is not None:
                server.start()
        for name, service in self.services.items():
            command = self.command(service)
            self.spawn(
                name,
                _YIELDING + command if "cpu_shares" in _COMPOSE["services"][service] else command,
            )
        self.wait_for_web()

    def kill_worker(self, queue: str) -> None:
        kill(self.processes[queue])

    def empty_broker(self) -> None:
        redis.Redis.from_url(self.broker.url).flushall()

    def kill_broker(self) -> None:
        self.broker.crash()

    def kill_database(self) -> None:
        self.database.crash()

    def rows(self, query: str) -> list[Any]:
        with suppress(psycopg.OperationalError):  # unless the database has been restarted
            return self._connection.execute(query).fetchall()
        self._connection = self._connect()
        return self._connection.execute(query).fetchall()

    def _connect(self) -> psycopg.Connection[Any]:
        connection = psycopg.connect(self.database.url, autocommit=True)
        self.callback(connection.close)
        return connection


def decoded(value: Any) -> Any:
    """A JSON column, which SQLite gives as text."""
    return json.loads(value) if isinstance(value, str) else value
