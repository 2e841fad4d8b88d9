"""The whole loop through the REST API: import, label, train, review, export.

    pip install requests
    TRIPLELOOM_TOKEN=... python whole_loop.py http://127.0.0.1:8000

It makes a project of its own, with made-up fault reports, and writes graph.csv.
"""

import json
import os
import sys
import time
from itertools import product
from pathlib import Path

import requests

PARTS = ["水泵", "轴承", "油管", "阀门", "齿轮", "电机", "风扇", "皮带"]
STATES = ["漏水", "磨损", "断裂", "卡滞", "松动", "过热"]
WORDINGS = ["检查发现{}{}。", "巡检时{}出现{}。", "经拆解，{}已经{}。"]
REPORTS = [wording.format(*pair) for wording in WORDINGS for pair in product(PARTS, STATES)]

session = requests.Session()
session.headers["Authorization"] = f"Bearer {os.environ['TRIPLELOOM_TOKEN']}"
root = f"{sys.argv[1].rstrip('/')}/api/projects/"


def call(method, address, **request):
    response = session.request(method, root + address, **request)
    if not response.ok:
        sys.exit(f"{method} {address}: {response.text}")
    return response


def wait_for(job):
    while job["unfinished"]:
        time.sleep(0.5)
        job = call("GET", f"jobs/{job['id']}/").json()
    print(job["kind"], job["state"], job["message"])
    if job["state"] != "done":
        sys.exit(1)


def upload(name, content):
    options = {"options": json.dumps({"split": "train"})}
    wait_for(call("POST", "imports/", files={"files": (name, content)}, data=options).json())


def expert(text):
    """Stands in for the person whose decisions a real script would pass on."""

    def mention(names, entity_type):
        name = next(name for name in names if name in text)
        start = text.index(name)
        return {"name": name, "type": entity_type, "pos": [start, start + len(name)]}

    return {
        "h": mention(PARTS, "部件单元"),
        "relation": "部件故障",
        "t": mention(STATES, "故障状态"),
    }


def as_lines(records):
    return "\n".join(json.dumps(record) for record in records)


project = call("POST", "", json={"name": "Whole loop", "preset": "fault", "annotators": 1}).json()
root += f"{project['slug']}/"

# Import earlier labels, and new text.
upload("seed.jsonl", as_lines({"text": text, "spo_list": [expert(text)]} for text in REPORTS[::5]))
upload("new.jsonl", as_lines({"text": text} for text in REPORTS[1::5]))

# Label a few passages.
for _ in range(3):
    own = call("POST", "annotations/claim/").json()
    labels = {"spo_list": [expert(own["passage"]["text"])]}
    call("PUT", f"annotations/{own['id']}/", json={"labels": labels, "revision": own["revision"]})

# Train. Each model then fills the review queue.
for job in call("POST", "models/train/").json()["jobs"]:
    wait_for(job)

# Review. A judged proposal leaves the list, so the first page is always the next one.
while proposals := call("GET", "proposals/").json()["results"]:
    for proposal in proposals:
        passage, triple = proposal["passage"], proposal["triple"]
        accepted = triple == expert(passage["text"])
        verdict = {"passage": passage["id"], "triple": triple, "accepted": accepted}
        call("POST", "verdicts/", json=verdict)

# Export.
Path("graph.csv").write_bytes(call("GET", "exports/csv/").content)
print(call("GET", "status/").text)
