"""Real PostgreSQL, Redis and S3-compatible servers, on loopback, in folders of their own.

`python -m benchmarks.services pytest` runs the tests on PostgreSQL and Redis.
"""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import boto3
import psutil
import psycopg
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def wait_until(condition: Callable[[], object], what: str, seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(0.1)


def kill(process: subprocess.Popen[Any]) -> None:
    """`kill -9`, of the process and of all that it started."""
    if process.poll() is None:
        process.send_signal(signal.SIGSTOP)  # so that it starts no more
        children = psutil.Process(process.pid).children(recursive=True)
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        process.kill()
        process.wait()
        wait_until(lambda: not any(map(_is_alive, children)), "killed processes to end")


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


class Service:
    user: str | None = None

    def __init__(self, parent: Path | None = None) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="tripleloom-service-", dir=parent))
        self.port = free_port()

    def command(self) -> list[str]:
        raise NotImplementedError

    def answers(self) -> bool:
        raise NotImplementedError

    def start(self) -> None:
        quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(self.command(), cwd=self.folder, user=self.user, **quiet)
        wait_until(self.answers, type(self).__name__)

    def crash(self) -> None:
        kill(self.process)

    def __enter__(self) -> Self:
        try:
            self.start()
        except TimeoutError:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.crash()
        shutil.rmtree(self.folder, ignore_errors=True)


class PostgreSQL(Service):
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root

    def __init__(self, parent: Path | None = None, *, durable: bool = True) -> None:
        super().__init__(parent)
        debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self._programs = Path(shutil.which("initdb") or debians[-1]).parent
        self._durable = durable
        password = secrets.token_hex()
        self.url = f"postgres://tripleloom:{password}@127.0.0.1:{self.port}/postgres"
        (self.folder / "password").write_text(password)
        if self.user:
            shutil.chown(self.folder, self.user)
        flags = "-D data -U tripleloom --pwfile password -A scram-sha-256 -E UTF8 --no-sync"
        command = [str(self._programs / "initdb"), *flags.split(), "--locale=C.UTF-8"]
        subprocess.check_output(command, cwd=self.folder, user=self.user)

    def command(self) -> list[str]:
        flags = f"-D data -h 127.0.0.1 -p {self.port} -k {self.folder} -c fsync={self._durable}"
        return [str(self._programs / "postgres"), *flags.split()]

    def answers(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True
        return False

    def __exit__(self, *error: object) -> None:
        self.process.send_signal(signal.SIGQUIT)  # killed, it would leave its shared memory
        self.process.wait()
        super().__exit__()


def database_named(server_url: str, name: str) -> str:
    """The address of another database on that server, which is created if it is missing."""
    with (
        psycopg.connect(server_url, autocommit=True) as server,
        suppress(psycopg.errors.DuplicateDatabase),
    ):
        server.execute(f'CREATE DATABASE "{name}"')
    return f"{server_url.rpartition('/')[0]}/{name}"


class Redis(Service):
    DATABASES = 4096

    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}"

    def command(self) -> list[str]:
        flags = f"--bind 127.0.0.1 --port {self.port} --databases {self.DATABASES}"
        return ["redis-server", *flags.split(), "--save", ""]

    def answers(self) -> bool:
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", self.port))


class ObjectStore(Service):
    """SeaweedFS. `settings` are a site's variables for its one bucket."""

    def __init__(self) -> None:
        super().__init__()
        key, secret = secrets.token_hex(8), secrets.token_hex()
        keys = [{"accessKey": key, "secretKey": secret}]
        identity = {"name": "site", "credentials": keys, "actions": ["Admin", "Read", "Write"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        self.settings = {
            "TRIPLELOOM_S3_BUCKET": "tripleloom",
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        self._client = boto3.client(
            "s3",
            endpoint_url=self.settings["AWS_ENDPOINT_URL"],
            aws_access_key_id=key,
            aws_secret_access_key=secret,
            region_name="us-east-1",
            config=Config(retries={"total_max_attempts": 1}),
        )

    def command(self) -> list[str]:
        flags = "server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3 -s3.config=s3.json"
        flags += f" -s3.port={self.port} -s3.port.grpc={free_port()} -volume.max=50"
        flags += " -master.volumeSizeLimitMB=256 -master.telemetry=false -s3.port.iceberg=0"
        for part in ("master", "volume", "filer"):
            flags += f" -{part}.port={free_port()} -{part}.port.grpc={free_port()}"
        return ["weed", *flags.split()]

    def answers(self) -> bool:
        with suppress(BotoCoreError, ClientError):
            return bool(self._client.create_bucket(Bucket="tripleloom"))
        return False


if __name__ == "__main__":
    with PostgreSQL(durable=False) as database, Redis() as broker:
        addresses = {"TEST_DATABASE_URL": database.url, "TEST_BROKER_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, **addresses}))
