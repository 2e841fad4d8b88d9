"""How a passage was before an import changed it. These run inside `writing`."""

import json
from collections.abc import Mapping
from typing import Any

from django.core import serializers
from django.db.models import F

from annotator.actions.seats import recount_seats
from annotator.actions.settling import follow_answer, stored_triples
from annotator.models import Annotation, Attachment, Import, Passage, Project
from annotator.models.bulk import insert

_CHANGED = ("split", "state", "answer", "complete", "edition", "answer_origin", "settled_by_id")


def keep_untouched(made_by: Import, passages: Mapping[int, Mapping[str, Any]]) -> None:
    """As `keep`, from the columns of passages that have no labels."""
    wanted = _unkept(made_by, {pk: columns["document_id"] for pk, columns in passages.items()})
    befores = ({name: passages[pk][name] for name in _CHANGED} | {"rows": "[]"} for pk in wanted)
    rows = (
        {"made_by_id": made_by.pk, "passage_id": pk, "before": json.dumps(before)}
        for pk, before in zip(wanted, befores, strict=True)
    )
    insert(Attachment, rows)


def _unkept(made_by: Import, documents: Mapping[int, int]) -> list[int]:
    """Of these passages. One that this import brought needs no record: it goes whole."""
    if not documents:
        return []
    files = made_by.files.filter(document__in=set(documents.values())).order_by("-id")
    after = dict(files.values_list("document", "after_id"))
    found = [pk for pk, document in documents.items() if pk <= after.get(document, pk)]
    kept = set(made_by.attachments.filter(passage__in=found).values_list("passage", flat=True))
    return [pk for pk in found if pk not in kept]


def keep(made_by: Import, passage: Passage) -> None:
    """Before the first change."""
    if not _unkept(made_by, {passage.pk: passage.document_id}):
        return
    labels = [
        *passage.annotations.exclude(labels=None),
        *passage.verdicts.all(),
        *passage.proposals.filter(version=None),
    ]
    before = {name: getattr(passage, name) for name in _CHANGED}
    before["rows"] = serializers.serialize("json", labels)
    made_by.attachments.create(passage=passage, before=before)


def restore(project: Project, attachment: Attachment) -> None:
    """Only for a passage that nobody has worked on: all the labels that it has were imported."""
    passage, before = attachment.passage, dict(attachment.before)
    rows = list(serializers.deserialize("json", before.pop("rows")))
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
