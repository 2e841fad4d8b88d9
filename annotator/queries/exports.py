"""A project's passages as records, such that importing them gives the same state."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from annotator.models import Annotation, Download, Passage, Project, Verdict
from annotator.models.bulk import chunks
from annotator.queries.distant import is_outdated
from annotator.queries.training import example_of, verdicts_by_passage
from extraction.formats.record import Record
from extraction.types import Labels
from ontology.editions import additions_since
from ontology.labels import Unpacked

_COLUMNS = (
    *("id", "source_digest", "text", "record_id", "document", "page", "line"),
    *("split", "state", "complete", "edition", Cast("answer", TextField())),
)


def current_download(project: Project) -> Download | None:
    download = Download.objects.filter(project=project).first()
    return None if download is None or is_outdated(project, download) else download


def records(project: Project) -> Iterator[Record]:
    """A source whose passages are all in one state is one record again."""
    return _whole_again(_by_source(project, project.passages.all(), _submitted()))


def answers(project: Project, split: str = "") -> Iterator[Record]:
    """Each passage once, with what holds for it now and nobody's own annotations."""
    passages = project.passages.filter(split=split) if split else project.passages.all()
    return (record for _, record in _by_source(project, passages, Annotation.objects.none()))


def annotators(project: Project) -> list[str]:
    own = _submitted().filter(project=project)
    return sorted(own.values_list("annotator__username", flat=True).distinct())


def annotations_of(project: Project, name: str) -> Iterator[Record]:
    own = _submitted().filter(annotator__username=name)
    labelled = Passage.objects.filter(pk__in=own.filter(project=project).values("passage"))
    found = _by_source(project, labelled, own)
    return (record for _, record in found if record.annotator)


def _submitted() -> QuerySet[Annotation]:
    """Naming the project would make SQLite go through all of it for each run of passages."""
    return Annotation.objects.filter(state=Annotation.State.SUBMITTED)


def _by_source(
    project: Project, passages: QuerySet[Passage], annotations: QuerySet[Annotation]
) -> Iterator[tuple[int, Record]]:
    catalogue = project.catalogue
    columns = ("passage", Cast("labels", TextField()), "complete", "edition", "annotator__username")
    additions = additions_since(project.ontology_id, catalogue)

    def vouched(record: Record, complete: bool, edition: int) -> Record:
        """Most formats cannot say what nobody looked for, so in those it is not complete."""
        if complete:
            record.unsought = additions[edition]
            record.complete = not any(record.unsought)
        return record

    for some in chunks(passages.order_by("id").values_list(*_COLUMNS).iterator()):
        ids = [row[0] for row in some]
        judged = verdicts_by_passage(project, Verdict.objects.filter(passage__in=ids))
        opinions: defaultdict[int, list[list[Any]]] = defaultdict(list)
        for pk, *opinion in (
            annotations.filter(passage__in=ids).order_by("id").values_list(*columns)
        ):
            opinions[pk].append(opinion)
        unpacked = Unpacked(catalogue)
        for (
            pk,
            source,
            text,
            record_id,
            document,
            page,
            line,
            split,
            state,
            complete,
            edition,
            answer,
        ) in some:
            record_id = record_id or (f"{document}:{page}:{line}" if page else f"{document}:{line}")
            if answer is not None or state == Passage.State.IN_REVIEW:
                record = Record(text, 0, record_id, labels=unpacked[answer], split=split)
                if pk in judged:
                    example = example_of(text, unpacked[answer], complete, judged[pk])
                    record.labels, record.rejected = example.labels, example.rejected
                yield source, vouched(record, complete, edition)
            elif pk not in opinions:
                yield source, Record(text, 0, record_id, split=split)
            for labels, complete, edition, name in opinions.get(pk, ()):
                own = Record(
                    text, 0, record_id, labels=unpacked[labels], split=split, annotator=name
                )
                yield source, vouched(own, complete, edition)


def _whole_again(found: Iterator[tuple[int, Record]]) -> Iterator[Record]:
    for _, source in groupby(found, key=itemgetter(0)):
        parts = [part for _, part in source]
        states = {(part.labels is None, part.complete, part.unsought, part.split) for part in parts}
        if len(parts) > 1 and len(states) == 1 and not any(part.annotator for part in parts):
            yield _joined(parts)
        else:
            yield from parts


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
