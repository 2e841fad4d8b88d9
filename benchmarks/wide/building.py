"""A project half way through its work. Text and labels come in by `import_data`."""

import random
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from datetime import timedelta
from itertools import islice
from pathlib import Path

from django.contrib.auth.models import User
from django.core.management import call_command
from django.db.models import F, Min
from django.utils import timezone

from annotator.actions.base import writing
from annotator.actions.graph.evidence import Support, add_evidence
from annotator.actions.members import add_member
from annotator.actions.review.proposals import replace_proposals
from annotator.models import (
    Change,
    Flag,
    ModelKind,
    ModelVersion,
    Passage,
    Project,
    Proposal,
    Role,
    Verdict,
)
from annotator.models.bulk import chunks
from annotator.models.corpus import digest_of
from annotator.models.sql import execute
from benchmarks.wide import text
from benchmarks.wide.clock import Clock
from extraction.formats import jsonl
from extraction.formats.record import Record
from extraction.types import Labels, Prediction, Triple
from ontology.labels import pack
from tests.tiny_encoder import build_tiny_encoder

SLUG, TAG = "wide", "一号舰"
ANNOTATORS = [f"annotator{number}" for number in range(6)]

# What has become of each twenty documents.
_LOTS = [*["answered"] * 5, *["twice"] * 3, "once", *["reviewed"] * 2, *["proposed"] * 5]
_LOTS += ["bare"] * 4
_TRAINED_ON = 40  # passages
_A_DOCUMENT = 500  # passages, at most
_ONE_DISPUTE_IN, _ONE_FLAG_IN, _ONE_REJECTION_IN = 10, 100, 5
_LOG_ANNOTATIONS = """
    INSERT INTO annotator_change (project_id, user_id, action, passage_id, detail, created_at)
    SELECT project_id, annotator_id, 'annotate', passage_id, '{}', submitted_at
    FROM annotator_annotation ORDER BY id
"""


def build(clock: Clock, data: Path, folder: Path, count: int) -> None:
    clock.command("create_project", SLUG, "--ontology", "supplier-network")
    project = Project.objects.get(slug=SLUG)
    people = dict.fromkeys(ANNOTATORS, Role.ANNOTATOR)
    for name, role in (people | {"reviewer": Role.REVIEWER, "manager": Role.MANAGER}).items():
        add_member(project, None, name, role)
    User.objects.filter(username="manager").update(is_superuser=True)

    clauses = text.clauses_in(data)
    with redirect_stdout(sys.stderr):
        version = _train(project, list(text.passages(_TRAINED_ON, clauses, seed=1)), folder)
    texts, size = text.passages(count, clauses), min(count // len(_LOTS), _A_DOCUMENT)
    found: dict[int, tuple[frozenset[Triple], bool]] = {}
    for number in range(count // size):
        lot, some = _LOTS[number % len(_LOTS)], list(islice(texts, size))
        part = folder / ("tagged" if number % 7 == 0 else "untagged")
        part.mkdir(exist_ok=True, parents=True)
        lines = map(jsonl.write, _records(lot, some, number))
        (part / f"供应商评审报告{number}.jsonl").write_bytes(b"".join(lines))
        if lot in ("reviewed", "proposed"):
            found |= {digest_of(t): (text.labels_of(t).triples, lot == "reviewed") for t in some}
    clock.command("import_data", SLUG, folder / "tagged", "--tag", TAG, case="a seventh")
    clock.command("import_data", SLUG, folder / "untagged", case="the rest")

    draws = random.Random(0)
    for digests in chunks(found):
        rows = dict(project.passages.filter(digest__in=digests).values_list("pk", "digest"))
        proposed = {
            pk: [Prediction(t, draws.uniform(0.3, 1)) for t in sorted(found[digest][0])]
            for pk, digest in rows.items()
        }
        with writing(project):
            replace_proposals(project, version, proposed)
            Passage.objects.filter(pk__in=rows).update(joint_read=1, doubt=0.5)
            _review(project, [pk for pk, digest in rows.items() if found[digest][1]])
    _leave_traces(project)


def _train(project: Project, texts: list[str], folder: Path) -> ModelVersion:
    """Both models, with a tiny encoder, before the project grows."""
    folder.mkdir(exist_ok=True)
    first = folder / "first.jsonl"
    first.write_bytes(b"".join(map(jsonl.write, _records("answered", texts, 0))))
    call_command("import_data", SLUG, first)
    call_command("train", SLUG, model="bag")
    call_command(
        "train", SLUG, model="joint", encoder=str(build_tiny_encoder(folder / "encoder", texts))
    )
    return project.versions.get(kind=ModelKind.JOINT)


def _records(lot: str, texts: list[str], document: int) -> Iterator[Record]:
    people = [ANNOTATORS[(document + n) % len(ANNOTATORS)] for n in range(2)]
    for number, words in enumerate(texts):
        labels = text.labels_of(words)
        if lot == "answered":
            yield Record(words, labels=labels, complete=True)
        elif lot in ("twice", "once"):
            yield Record(words, labels=labels, complete=True, annotator=people[0])
        else:
            yield Record(words)
        if lot == "twice":
            kept = sorted(labels.triples)[number % _ONE_DISPUTE_IN == 0 :]
            yield Record(words, labels=Labels.of(kept), complete=True, annotator=people[1])


def _review(project: Project, passages: list[int]) -> None:
    """What reviewing these would leave, in bulk. Every other one is completed."""
    reviewer, catalogue = User.objects.get(username="reviewer"), project.catalogue
    proposals = list(Proposal.objects.filter(passage__in=passages).select_related("passage"))
    verdicts, changes = [], []
    for number, proposal in enumerate(proposals):
        columns = Verdict.columns(proposal.triple(catalogue), catalogue)
        accepted, where = bool(number % _ONE_REJECTION_IN), {"passage": proposal.passage}
        action = "accept" if accepted else "reject"
        verdicts.append(
            Verdict(project=project, reviewer=reviewer, accepted=accepted, **where, **columns)
        )
        changes.append(
            Change(project=project, user=reviewer, action=action, detail=columns, **where)
        )
    Verdict.objects.bulk_create(verdicts)
    Change.objects.bulk_create(changes)
    for proposal, verdict in zip(proposals, verdicts, strict=True):
        link = "UPDATE annotator_proposal SET verdict_id = %s, upheld = %s WHERE id = %s"
        execute(link, [verdict.pk, verdict.accepted, proposal.pk])
    add_evidence(
        project, [Support(v.passage, v.triple(catalogue), v) for v in verdicts if v.accepted]
    )
    judged = sorted({verdict.passage_id for verdict in verdicts})
    Passage.objects.filter(pk__in=judged[::2]).update(state=Passage.State.IN_REVIEW)
    Passage.objects.filter(pk__in=judged[1::2]).update(
        state=Passage.State.SETTLED,
        answer=pack(Labels(), catalogue),
        answer_origin=Passage.Origin.REVIEW,
        complete=True,
    )


def _leave_traces(project: Project) -> None:
    """Those that labelling on the page leaves, and an import does not."""
    with writing(project):
        project.annotations.update(claimed_at=F("submitted_at") - timedelta(seconds=30))
        execute(_LOG_ANNOTATIONS, None)
        firsts = project.annotations.values_list("passage").annotate(Min("annotator"))
        Flag.objects.bulk_create(
            Flag(project=project, passage_id=pk, author_id=author, comment="名称不完整")
            for pk, author in list(firsts)[::_ONE_FLAG_IN]
        )
        project.versions.update(created_at=timezone.now())
