"""A project's passages as records, such that importing them gives the same state."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Any, cast

from annotator.models import Annotation, Download, Passage, Project
from annotator.queries.distant import is_outdated
from annotator.queries.training import Judged, example_of, verdicts_by_passage
from extraction.formats.record import Record, SplitName
from extraction.types import Labels
from ontology.labels import unpack

Annotations = defaultdict[int, list[list[Any]]]  # by passage: labels, complete, annotator


def current_download(project: Project) -> Download | None:
    download = Download.objects.filter(project=project).first()
    return None if download is None or is_outdated(project, download) else download


def records(project: Project) -> Iterator[Record]:
    """A source whose passages are all in one state is one record again."""
    judged = verdicts_by_passage(project, project.verdicts.all())
    annotations: Annotations = defaultdict(list)
    submitted = project.annotations.filter(state=Annotation.State.SUBMITTED).order_by("id")
    for pk, *rest in submitted.values_list("passage", "labels", "complete", "annotator__username"):
        annotations[pk].append(rest)

    passages = project.passages.order_by("id").iterator()
    for _, source in groupby(passages, key=attrgetter("source_digest")):
        parts = [part for p in source for part in _records_of(project, p, judged, annotations)]
        states = {(part.labels is None, part.complete, part.split) for part in parts}
        if len(states) == 1 and not any(part.annotator for part in parts):
            yield _joined(parts)
        else:
            yield from parts


def _records_of(
    project: Project, passage: Passage, judged: Judged, by_passage: Annotations
) -> Iterator[Record]:
    bare = Record(
        passage.text,
        id=passage.record_id or f"{passage.document_id}:{passage.line}",
        split=cast(SplitName, passage.split),
    )
    annotations = by_passage.get(passage.pk, [])
    if passage.answer is not None or passage.state == Passage.State.IN_REVIEW:
        answer = passage.answer_labels(project)
        _, labels, rejected, complete = example_of("", answer, passage.complete, judged[passage.pk])
        yield replace(bare, labels=labels, rejected=rejected, complete=complete)
    elif not annotations:
        yield bare
    for packed, vouched, name in annotations:
        yield replace(
            bare, labels=unpack(packed, project.catalogue), complete=vouched, annotator=name
        )


def _joined(parts: list[Record]) -> Record:
    whole, *rest = parts
    texts, offset = [whole.text], len(whole.text)
    first = whole.labels or Labels()
    mentions, triples, rejected = set(first.mentions), set(first.triples), set(whole.rejected)
    for part in rest:
        labels = part.labels or Labels()
        mentions.update(mention.shifted(offset) for mention in labels.mentions)
        triples.update(triple.shifted(offset) for triple in labels.triples)
        rejected.update(triple.shifted(offset) for triple in part.rejected)
        texts.append(part.text)
        offset += len(part.text)
    whole.text, whole.rejected = "".join(texts), frozenset(rejected)
    if whole.labels is not None:
        whole.labels = Labels(frozenset(mentions), frozenset(triples))
    return whole
