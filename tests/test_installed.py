"""As users get it: from a wheel or a git address, away from the checkout."""

import re
import subprocess
import sys
import sysconfig
import threading
import venv
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, build_opener

import pytest

from benchmarks import driving
from tests.texts import json_lines, reports
from tests.tiny_encoder import build_tiny_encoder

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_has_its_templates_static_files_and_translations(source, tmp_path, monkeypatch):
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.check_call([*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT])
        [package] = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env")
    python = tmp_path / "env/bin/python"
    subprocess.check_call([*PIP, "--python", python, "install", "--no-deps", package])
    # The libraries are borrowed. The .pth file that points at the checkout is not read this way.
    [libraries] = tmp_path.glob("env/lib/*/site-packages")
    (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(driving, "MANAGE", [str(python.with_name("tripleloom"))])
    site = driving.Site(tmp_path / "home", PYTHONPATH="", HF_HUB_OFFLINE="1")
    where = site.run("shell", "--no-imports", "-c", "import annotator; print(annotator.__file__)")
    assert where.startswith(str(libraries))

    with site.serving("demo") as server:
        browser = build_opener(HTTPCookieProcessor())
        browser.addheaders = [("Accept-Language", "zh-CN")]

        def get(path, form=None):
            data = form and urlencode(form).encode()
            return browser.open(server.address + path, data).read().decode()

        token = re.search(r'csrfmiddlewaretoken" value="(\w+)', get("/sign-in/"))[1]
        password = re.search(r"manager +(\S+)", server.printed)[1]
        form = {"username": "manager", "password": password, "csrfmiddlewaretoken": token}
        project = re.search(r'href="(/p/[^"]+)"', get("/sign-in/", form))[1]
        pages = "".join(get(project + page) for page in ("", "label/", "graph/", "jobs/"))
        assert "最近心跳" in pages or "后台进程" in pages
        static = set(re.findall(r'"(/static/[^"]+)"', pages))
        assert len(static) > 5
        assert all(map(get, static))


class Mirror(BaseHTTPRequestHandler):
    """As much of a hub as a download needs, for the one encoder `office/tiny`."""

    def do_HEAD(self):
        file = (
            self.server.folder / self.path.removeprefix("/office/tiny/resolve/").partition("/")[2]
        )
        found = self.path.startswith("/office/tiny/resolve/") and file.is_file()
        content = file.read_bytes() if found else b""
        self.send_response(200 if found else 404)
        self.send_header("X-Repo-Commit", "1" * 40)
        self.send_header("Content-Length", str(len(content)))
        self.send_header(
            *("ETag", sha256(content).hexdigest()) if found else ("X-Error-Code", "EntryNotFound")
        )
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())


def test_an_encoder_comes_from_a_mirror_and_a_failure_names_both_ways(tmp_path, capfd):
    records = reports()[:12]
    (tmp_path / "labelled.jsonl").write_bytes(json_lines(*records))
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as mirror:
        mirror.folder = build_tiny_encoder(tmp_path / "tiny", (r["text"] for r in records))
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{mirror.server_port}", "HF_HUB_OFFLINE": "0"}
        site = driving.Site(tmp_path / "home", HF_HUB_CACHE=str(tmp_path / "cache"), **hub)
        site.run("create_project", "faults", "--ontology", "fault")
        site.run("import_data", "faults", tmp_path / "labelled.jsonl")
        train = ("train", "faults", "--model", "joint", "--encoder")
        with pytest.raises(subprocess.CalledProcessError):
            site.run(*train, "office/missing")
        assert re.search("office/missing.*HF_ENDPOINT.*TRIPLELOOM_ENCODER", capfd.readouterr().err)
        assert "Version 1 is now in use" in site.run(*train, "office/tiny")
        mirror.shutdown()
