"""Finding documents and passages, and bringing them in and out."""

import secrets
import time

from annotator.models import Document
from benchmarks.wide import text
from benchmarks.wide.building import TAG
from benchmarks.wide.results import Case
from benchmarks.wide.team import Team, field, leads_to
from extraction.formats import jsonl
from extraction.formats.record import Record

_NEW_PASSAGES = 1000
_SEARCHES = (
    *("", "?before=end", "?text=控股", "?text=none", "?text=没有的词", f"?tag={TAG}"),
    *("?state=disputed", "?split=test", "?relation=Owns", "?type=Product"),
)


def _new_file() -> dict[str, tuple[str, bytes]]:
    texts = text.passages(_NEW_PASSAGES, ["经现场复核"], seed=secrets.randbits(32))
    records = (Record(words, labels=text.labels_of(words), complete=True) for words in texts)
    return {"files": (f"{secrets.token_hex(4)}.jsonl", b"".join(map(jsonl.write, records)))}


def searching(team: Team) -> None:
    person, project = team.manager, team.project
    document = project.documents.order_by("id")[1]
    for listing in ("documents/", "passages/"):
        for query in _SEARCHES:
            person.open(listing + query)
            person.read(listing + query)
    started, address = time.perf_counter(), "passages/?text=没有的词"
    while onward := person.call("GET", address, "each step of a search")["next"]:
        address = onward[onward.index("passages/") :]
    case = Case("job", "text search", "all its steps, for a word that is nowhere")
    team.clock.results.seconds[case].append(time.perf_counter() - started)
    person.read(f"passages/?after={project.passages.latest('id').pk - 100}", "the last ones")
    person.read(f"passages/?document={document.pk}", "of one document")
    address = f"documents/{document.pk}/"
    for page in (address, f"{address}delete/"):
        person.open(page)
    for endpoint in (address, f"{address}consequences/"):
        person.read(endpoint)
    for first in (True, False):
        person.post(address, tags=TAG, first=first)
        person.call("PATCH", address, first=first)


def importing_pages(team: Team) -> None:
    person, case = team.manager, "1,000 labelled passages"
    person.post(f"{leads_to(person.send('POST', 'imports/', files=_new_file()))}discard/")
    for undoing in (True, False):
        preview = leads_to(person.send("POST", "imports/", files=_new_file()))
        person.open(preview)
        person.post(preview)
        team.finish_jobs(case)
        address = f"imports/{team.project.imports.latest('id').pk}/"
        if undoing:
            for page in ("imports/", address, f"{address}report/"):
                person.open(page)
            person.post(f"{address}undo/")
        else:
            address = f"documents/{Document.objects.latest('id').pk}/delete/"
            person.post(address, work_seen=field(person.open(address), "work_seen"), with_work="")
        team.finish_jobs(case)
    person.open(f"imports/{team.project.imports.order_by('id')[2].pk}/", "the largest")


def importing_endpoints(team: Team) -> None:
    person, case = team.manager, "1,000 labelled passages"
    person.send("POST", "imports/preview/", case, api=True, files=_new_file())
    for undoing in (True, False):
        person.send("POST", "imports/", api=True, files=_new_file())
        team.finish_jobs(case)
        address = f"imports/{team.project.imports.latest('id').pk}/"
        if undoing:
            for endpoint in ("imports/", address, f"{address}left-out/"):
                person.read(endpoint)
            person.call("POST", f"{address}undo/")
        else:
            person.call("DELETE", f"documents/{Document.objects.latest('id').pk}/", "one document")
        team.finish_jobs(case)


WALKS = (searching, importing_pages, importing_endpoints)
