"""Settings that only a fresh process shows."""

import re
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
import yaml
from django.db import connection

from annotator.site import stores
from benchmarks.driving import Site
from benchmarks.services import free_port
from ontology.spec import MAX_CHARACTERS, MAX_TYPES

ROOT = Path(__file__).parents[2]


def ask(address, path, **headers):
    client = HTTPConnection("127.0.0.1", urlsplit(address).port)
    client.request("GET", path, headers={k.replace("_", "-"): v for k, v in headers.items()})
    return client.getresponse()


def test_an_https_address_alone_satisfies_the_deployment_check(tmp_path):
    site = Site(tmp_path, TRIPLELOOM_URL="https://graph.test")
    assert "no issues (0 silenced)" in site.run("check", "--deploy", "--fail-level=WARNING")


def test_the_database_is_private_in_a_folder_that_others_can_read(tmp_path):
    tmp_path.chmod(0o755)
    assert Site(tmp_path, DATABASE_URL="").run("--version").strip() == version("tripleloom")
    assert (tmp_path / "db.sqlite3").stat().st_mode & 0o077 == 0


def test_compose_publishes_only_the_web_port_and_has_no_default_secret():
    text = (ROOT / "docker-compose.yml").read_text()
    services = yaml.safe_load(text)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["setup"]
    assert set(re.findall(r"(?:PASSWORD|SECRET\w*): +(\S+)", text)) == {
        "${POSTGRES_PASSWORD:?choose"
    }


@pytest.mark.slow
def test_behind_a_proxy_plain_http_is_sent_to_https_but_for_the_health_check(tmp_path):
    site, port = Site(tmp_path, TRIPLELOOM_URL="https://graph.test"), free_port()
    with site.serving("serve", "--port", str(port)):
        address = f"http://127.0.0.1:{port}"
        assert ask(address, "/sign-in/").getheader("Location") == "https://graph.test/sign-in/"
        assert ask(address, "/health/").status == 200
        page = ask(address, "/sign-in/", Host="graph.test", X_Forwarded_Proto="https")
        assert "Secure" in page.getheader("Set-Cookie")
        assert page.getheader("Strict-Transport-Security")
        assert ask(address, "/sign-in/", Host="else.test", X_Forwarded_Proto="https").status == 400


@pytest.mark.slow
def test_with_a_host_it_answers_to_any_name_and_prints_links_with_its_address(tmp_path):
    site = Site(tmp_path)
    site.run("create_project", "faults")
    with site.serving("serve", "--host", "127.0.0.2") as server:
        client = HTTPConnection(urlsplit(server.address).netloc)
        client.request("GET", "/sign-in/", headers={"Host": "office-pc:8000"})
        assert client.getresponse().status == 200
        printed = site.run("add_member", "faults", "li", "--role", "annotator")
        assert f"{server.address}/password/" in printed


def test_a_new_site_has_the_tables_that_the_migrations_make(db, tmp_path):
    def layout(database):
        with database.cursor() as cursor:
            introspect = database.introspection
            return {
                table: (
                    {c.name: c.null_ok for c in introspect.get_table_description(cursor, table)},
                    sorted(
                        repr(
                            [about[part] for part in ("columns", "unique", "foreign_key", "check")]
                        )
                        for about in introspect.get_constraints(cursor, table).values()
                    ),
                )
                for table in introspect.table_names(cursor)
            }

    site = Site(tmp_path)
    site.run("setup")
    name = urlsplit(site.environment["DATABASE_URL"]).path[1:] or tmp_path / "db.sqlite3"
    with closing(connection.copy()) as new:
        new.settings_dict["NAME"] = name
        assert layout(new) == layout(connection)


@pytest.mark.parametrize("url", ["mysql://server/site", "postgres://server"])
def test_a_database_address_that_cannot_work_is_named(url, monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", url)
    with pytest.raises(ValueError, match="DATABASE_URL must look like"):
        stores.database(tmp_path)


def test_a_server_without_its_library_says_what_to_install(monkeypatch):
    monkeypatch.setenv("CELERY_BROKER_URL", "redis://server")
    monkeypatch.setitem(sys.modules, "redis", None)
    with pytest.raises(ValueError, match=r"CELERY_BROKER_URL needs .*\[server\]"):
        stores.broker()


def test_a_command_that_needs_no_model_loads_nothing_large(tmp_path, capfd):
    site = Site(tmp_path, PYTHONPROFILEIMPORTTIME="1")
    site.run("create_project", "faults")
    site.run("add_member", "faults", "li", "--role", "manager")
    loaded = set(re.findall(r"\| +(\w+)$", capfd.readouterr().err, re.MULTILINE))
    assert "django" in loaded
    assert not loaded & {"celery", "kombu", "numpy", "torch"}


@pytest.mark.slow
def test_gunicorn_can_load_the_site(tmp_path, monkeypatch):
    monkeypatch.delenv("DJANGO_SETTINGS_MODULE")
    web = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]["web"]
    command = [sys.executable, "-m", *web["command"].split(), "--check-config"]
    assert subprocess.call(command, env=Site(tmp_path).environment, cwd=ROOT) == 0


def test_an_address_that_the_site_does_not_know_says_where_to_name_it(client):
    reply = client.get("/", headers={"Host": "office-pc"})
    assert (reply.status_code, "TRIPLELOOM_URL" in reply.text) == (400, True)


def test_the_forms_of_the_largest_ontology_can_be_sent(rf):
    grid = urlencode({"pairs": ["199-199"] * MAX_TYPES**2}, doseq=True)
    ticked = rf.post("/", grid, "application/x-www-form-urlencoded").POST.getlist("pairs")
    whole = rf.post("/", {"document": "泵" * MAX_CHARACTERS}).POST["document"]
    assert (len(ticked), len(whole)) == (MAX_TYPES**2, MAX_CHARACTERS)
