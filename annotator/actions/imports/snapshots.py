"""How a passage was before an import changed it. These run inside `writing`."""

from django.core import serializers
from django.db.models import F

from annotator.actions.graph.evidence import Support, add_evidence, remove_evidence
from annotator.actions.seats import recount_seats
from annotator.models import Annotation, Attachment, Import, Passage, Project

_CHANGED = ("split", "state", "answer", "complete", "answer_origin", "settled_by_id")


def keep(made_by: Import, passage: Passage) -> None:
    """Before the first change. A passage that this import brought needs none: it goes whole."""
    is_own = made_by.files.filter(document=passage.document_id, after_id__lt=passage.pk)
    if is_own.exists() or made_by.attachments.filter(passage=passage).exists():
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
    remove_evidence(project, passage.evidence.all())
    passage.proposals.all().delete()
    passage.verdicts.all().delete()
    passage.annotations.exclude(state=Annotation.State.EXPIRED).delete()
    for row in rows:
        row.save()
    same = Passage.objects.filter(pk=passage.pk)
    # The models read it again, for the proposals that the import made it lose.
    same.update(**before, revision=F("revision") + 1, joint_read=0, bag_read=0)
    recount_seats(project, same)
    passage.refresh_from_db()
    triples = sorted(passage.answer_labels(project).triples)
    add_evidence(project, [Support(passage, triple) for triple in triples])
    attachment.delete()
