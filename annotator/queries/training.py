"""What a training learns from, frozen at one moment."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404

from annotator.models import (
    Evidence,
    Job,
    ModelKind,
    ModelVersion,
    Passage,
    Project,
    Split,
    Verdict,
)
from annotator.models.bulk import chunks
from annotator.models.jobs import Queue
from annotator.queries import training_limits as limits
from annotator.queries.corpus import EVALUATION, trainable
from annotator.queries.graph.seeds import curation, given_facts
from annotator.queries.tallies import tally
from extraction.distant.curation import Curation
from extraction.formats.record import Record, SplitName
from extraction.formats.table_records import as_record
from extraction.text.overlap import sharing_a_sentence
from extraction.types import Example, Fact, Labels, Mention, Triple
from ontology.editions import additions_since
from ontology.labels import unpack, without_retired

_WORTH_A_TRAINING = 50  # triples at first; later, annotations and verdicts

Judged = defaultdict[int, dict[bool, set[Triple]]]


@dataclass(frozen=True)
class Snapshot:
    labelled: list[Example]
    unlabelled: list[Example]  # for distant labelling
    imported: list[Fact]  # from tables; with the labelled triples, the seed
    validation: list[Example]
    curation: Curation = field(default_factory=Curation)  # for distant labelling

    def records(self) -> Iterator[Record]:
        for example in self.labelled:
            yield _record(example, "train")
        for example in self.validation:
            yield _record(example, "validation")
        for example in self.unlabelled:
            yield Record(example.text, split="train")
        yield from map(as_record, self.imported)
        yield from _curated(self.curation)

    def sizes(self) -> dict[str, int]:
        return {
            "passages": len(self.labelled),
            "characters": sum(len(example.text) for example in self.labelled),
            "triples": sum(len(example.labels.triples) for example in self.labelled),
            "rejections": sum(len(example.rejected) for example in self.labelled),
            "imported_facts": len(self.imported),
        }


def access_version(project: Project, version_id: int) -> ModelVersion:
    return get_object_or_404(project.versions, pk=version_id)


def active_version(project: Project, kind: str) -> ModelVersion | None:
    return project.versions.filter(kind=kind, active=True).first()


def has_something_to_learn(project: Project, kind: str | None = None) -> bool:
    """For that model, or for either. The bag model asks less."""
    evidence = Exists(Evidence.objects.filter(passage=OuterRef("pk")))
    has_triples = tally(project, "evidence").of(True) > 0 and _any_worked_on(project, Q(evidence))
    if kind == ModelKind.JOINT:
        has_complete = tally(project, "passages").of(None, Split.TRAIN, True) > 0
        return has_triples and has_complete and _any_worked_on(project, Q(complete=True))
    tables = project.documents.filter(is_table=True)
    return has_triples or (tables.exists() and trainable(project).exists())


def _any_worked_on(project: Project, wanted: Q) -> bool:
    """A state at a time, the likeliest first, so that the search ends at once."""
    states = Passage.State.SETTLED, Passage.State.IN_REVIEW, Passage.State.DISPUTED
    return any(trainable(project).filter(wanted, state=state).exists() for state in states)


def training_is_due(project: Project) -> bool:
    """Whether a first training is possible, or people have done enough since the last one."""
    under_way = project.jobs.filter(queue=Queue.MODELS, state__in=Job.UNFINISHED)
    if under_way.exists() or not has_something_to_learn(project):
        return False
    slowest = ModelKind.JOINT if has_something_to_learn(project, ModelKind.JOINT) else ModelKind.BAG
    trainings = project.versions.filter(kind=slowest).values_list("created_at", flat=True)
    last = trainings.order_by("id").last()
    if last is None:
        return tally(project, "evidence").of() > _WORTH_A_TRAINING
    since = project.changes.filter(created_at__gt=last)
    taught = Q(detail__triples__gt=0) | Q(detail__facts__gt=0) | Q(detail__denials__gt=0)
    work = since.filter(action__in=("annotate", "adjudicate", "accept", "reject"))
    return since.filter(taught, action="import").exists() or work[_WORTH_A_TRAINING:].exists()


def snapshot(project: Project, kind: str) -> Snapshot:
    spoken_of = Q(answer__isnull=False) | Q(state=Passage.State.IN_REVIEW)
    ids = limits.latest_and_by_lot(
        project, trainable(project).filter(spoken_of), limits.MOST_LABELLED
    )
    labelled, texts = list(examples_of(project, ids).values()), list[str]()
    if kind == ModelKind.BAG:
        rest = limits.by_lot(trainable(project).exclude(spoken_of), limits.MOST_UNLABELLED)
        for some in chunks(sorted(rest)):
            texts += (
                Passage.objects.filter(pk__in=some).order_by("id").values_list("text", flat=True)
            )
    reserved = project.passages.filter(split__in=EVALUATION).values_list("text", flat=True)
    leaks = sharing_a_sentence([*(example.text for example in labelled), *texts], list(reserved))
    labelled = [example for example in labelled if example.text not in leaks]
    unlabelled = [Example(text) for text in texts if text not in leaks]
    validation = evaluation_examples(project, Split.VALIDATION)
    if kind == ModelKind.BAG:
        return Snapshot(labelled, unlabelled, given_facts(project), validation, curation(project))
    return Snapshot(labelled, unlabelled, [], validation)


def evaluation_examples(project: Project, split: Split) -> list[Example]:
    """Complete passages only: on any other, a false triple cannot be told from a missed one."""
    ids = limits.by_lot(project.passages.filter(split=split, complete=True), limits.MOST_SCORED)
    examples = examples_of(project, ids)
    return [example for example in examples.values() if example.complete]


def verdicts_by_passage(project: Project, verdicts: QuerySet[Verdict]) -> Judged:
    """Each passage's triples, under True if accepted and under False if rejected."""
    judged: Judged = defaultdict(lambda: {True: set(), False: set()})
    for verdict in verdicts.iterator():
        judged[verdict.passage_id][verdict.accepted].add(verdict.triple(project.catalogue))
    return judged


def settled_labels(project: Project, passages: Iterable[Passage]) -> dict[int, Labels]:
    """By id, for the settled ones. Any other may yet be given to whoever is looking."""
    settled = [passage for passage in passages if passage.state == Passage.State.SETTLED]
    judged = verdicts_by_passage(project, Verdict.objects.filter(passage__in=settled))
    return {
        p.pk: example_of(p.text, p.answer_labels(project), p.complete, judged[p.pk]).labels
        for p in settled
    }


def example_of(
    text: str, answer: Labels, complete: bool, judged: dict[bool, set[Triple]]
) -> Example:
    labels = Labels.of(answer.triples | judged[True], answer.mentions)
    held = {triple.place for triple in labels.triples}
    rejected = frozenset(triple for triple in judged[False] if triple.place not in held)
    return Example(text, labels, rejected, complete)


def examples_of(project: Project, passage_ids: Iterable[int]) -> dict[int, Example]:
    """By id. Not one that changed meanwhile, which might be complete without its verdicts."""
    catalogue = project.catalogue
    additions = additions_since(project.ontology_id, catalogue)
    columns = "id", "revision", "text", "answer", "complete", "edition"
    examples = {}
    for ids in chunks(sorted(passage_ids)):
        some = Passage.objects.filter(pk__in=ids)
        rows = list(some.order_by("id").values_list(*columns))
        judged = verdicts_by_passage(project, Verdict.objects.filter(passage__in=ids))
        unchanged = set(some.values_list("id", "revision"))
        for pk, revision, text, answer, complete, edition in rows:
            if (pk, revision) in unchanged:
                example = example_of(text, unpack(answer, catalogue), complete, judged[pk])
                example = example._replace(additions=additions[edition]) if complete else example
                examples[pk] = without_retired(example, catalogue)
    return examples


def _record(example: Example, split: SplitName) -> Record:
    text, labels, rejected, complete, additions = example
    complete = complete and not any(additions)
    return Record(text, labels=labels, rejected=rejected, complete=complete, split=split)


def _curated(curated: Curation) -> Iterator[Record]:
    """So that the snapshot's digest covers these too. The id of a record says what it is."""
    for name in curated.names:
        yield Record(
            name.name, id="name", labels=Labels.of([], [Mention(0, len(name.name), name.type)])
        )
    for alias, root in curated.aliases:
        yield replace(as_record(Fact(alias, "alias of", root)), id="alias")
    for fact in curated.retracted:
        yield replace(as_record(fact), id="retracted")
