"""How a passage was before an import changed it. These run inside `writing`."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core import serializers
from django.db.models import F, QuerySet
from msgspec import json

from annotator.actions.graph.evidence import Located
from annotator.actions.seats import recount_seats
from annotator.actions.settling import follow_answer, stored_triples
from annotator.models import Annotation, Attachment, Import, Passage, Project, Proposal, Verdict
from annotator.models.bulk import insert

_CHANGED = ("split", "state", "answer", "complete", "edition", "answer_origin", "settled_by_id")


def keep(made_by: Import, passages: Sequence[Located]) -> None:
    """Before their first change."""
    wanted = _unkept(made_by, {passage.pk: passage.document_id for passage in passages})
    if not wanted:
        return
    stored = Passage.objects.filter(pk__in=wanted).values("id", *_CHANGED)
    befores: dict[int, dict[str, Any]] = {row["id"]: {**row, "rows": []} for row in stored}
    labels: list[QuerySet[Any]] = [
        Annotation.objects.exclude(labels=None),
        Verdict.objects.all(),
        Proposal.objects.filter(version=None),
    ]
    for rows in labels:  # in the shape of Django's serializers, which are ten times slower
        kind = rows.model._meta
        for row in rows.filter(passage__in=wanted).values(*(f.name for f in kind.concrete_fields)):
            dumped = {"model": kind.label_lower, "pk": row.pop("id"), "fields": row}
            befores[row["passage"]]["rows"].append(dumped)
    attachments = (
        {"made_by_id": made_by.pk, "passage_id": b.pop("id"), "before": json.encode(b).decode()}
        for b in befores.values()
    )
    insert(Attachment, attachments)


def _unkept(made_by: Import, documents: Mapping[int, int]) -> list[int]:
    """Of these passages. One that this import brought needs no record: it goes whole."""
    if not documents:
        return []
    files = made_by.files.filter(document__in=set(documents.values())).order_by("-id")
    after = dict(files.values_list("document", "after_id"))
    found = [pk for pk, document in documents.items() if pk <= after.get(document, pk)]
    kept = set(made_by.attachments.filter(passage__in=found).values_list("passage", flat=True))
    return [pk for pk in found if pk not in kept]


def restore(project: Project, attachment: Attachment) -> None:
    """Only for a passage that nobody has worked on: all the labels that it has were imported."""
    passage, before = attachment.passage, dict(attachment.before)
    rows = list(serializers.deserialize("python", before.pop("rows")))
    passage.proposals.all().delete()
    passage.verdicts.all().delete()
    passage.annotations.exclude(state=Annotation.State.EXPIRED).delete()
    for row in rows:
        row.save()
    # Annotations that may have been shown never go back into blind labelling.
    was_shown = passage.state not in Passage.UNDECIDED and before["state"] in Passage.UNDECIDED
    if was_shown and any(isinstance(row.object, Annotation) for row in rows):
        before["state"] = Passage.State.DISPUTED
    same = Passage.objects.filter(pk=passage.pk)
    # The models read it again, for the proposals that the import made it lose.
    same.update(**before, revision=F("revision") + 1, joint_read=0, bag_read=0)
    recount_seats(project, same)
    passage.refresh_from_db()
    follow_answer(project, passage, stored_triples(project, passage))
    attachment.delete()
