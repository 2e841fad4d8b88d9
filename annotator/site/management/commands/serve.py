import signal
import socket
from ipaddress import ip_address
from typing import Any

import psutil
from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.core.servers.basehttp import get_internal_wsgi_application
from kombu.exceptions import OperationalError
from waitress.server import create_server

from annotator.management.base import SiteCommand
from annotator.queries.accounts import LOOPBACK, way_in
from annotator.site.celery import app
from annotator.site.workers import Workers

_EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(SiteCommand):
    help = "Run the web server and the workers together."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        _check_broker()
        try:
            listener = socket.create_server((host, port), family=_family_of(host))
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error}. Try --port.") from error
        if host not in LOOPBACK:  # colleagues may know this machine by any name
            settings.ALLOWED_HOSTS.append("*")
        addresses = [f"http://{name}:{listener.getsockname()[1]}" for name in _names_of(host)]
        address = settings.URL or addresses[0]
        (settings.HOME / "address").write_text(address)
        server = create_server(
            get_internal_wsgi_application(),
            sockets=[listener],
            threads=8,
            connection_limit=1000,  # a browser keeps up to six open
            max_request_body_size=2**32,
            asyncore_use_poll=True,
            clear_untrusted_proxy_headers=not settings.HTTPS,
        )

        signal.signal(signal.SIGTERM, signal.default_int_handler)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        workers = Workers()
        workers.start()
        try:
            notes = self.prepare(address)
            if addresses[1:] and not settings.URL:
                notes.insert(0, f"It also answers at {' '.join(addresses[1:])}")
            self.stdout.write(f"Tripleloom is at {address}/ and keeps its data in {settings.HOME}.")
            self.stdout.write("\n".join([*notes, "Ctrl-C stops it."]))
            self.stdout.flush()
            server.run()
        finally:
            # `make` passes Ctrl-C on, so it may arrive twice.
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            workers.stop()

    def prepare(self, address: str) -> list[str]:
        """Returns what the person at the terminal needs in order to sign in."""
        return way_in(address)


def _check_broker() -> None:
    """The workers would wait for it in silence."""
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except (OperationalError, KeyError) as error:
        raise CommandError(f"CELERY_BROKER_URL cannot be used: {error}") from error


def _family_of(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET


def _names_of(host: str) -> list[str]:
    """Numbers first, since an office's network may not know this machine's name."""
    names = [host]
    if host in _EVERY_ADDRESS:
        family = _family_of(host)
        up = [name for name, state in psutil.net_if_stats().items() if state.isup]
        cards = psutil.net_if_addrs()
        own = [a.address for name in up for a in cards.get(name, ()) if a.family == family]
        usable = [a for a in own if not (ip_address(a).is_loopback or ip_address(a).is_link_local)]
        names = [*usable, socket.gethostname()]
    return [f"[{name}]" if ":" in name else name for name in names]
