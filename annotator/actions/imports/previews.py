"""What an import would do, judged from the start of its files. Nothing is stored."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from typing import BinaryIO

from annotator.actions.imports.checks import check_survey
from annotator.actions.imports.files import ImportOptions, survey_of
from annotator.actions.imports.report import located
from annotator.models import Project
from annotator.models.imports import FORMAT_NAMES
from extraction.formats import batches, json_records
from extraction.formats.choices import ColumnNeededError
from extraction.formats.entries import Entry
from extraction.formats.problems import UnreadableFileError
from extraction.formats.record import Place, Record
from extraction.text.passages import passages
from extraction.types import Labels, Mention, Triple
from ontology.matching import NO_RELATION, Mapping, Matcher, Usage

_FILES = 30
_RECORDS = 5000  # of all of them together, unless that leaves a file too few
_FEWEST_RECORDS = 100
_SHOWN = 5


@dataclass
class PreviewedFile:
    name: str
    format: str = ""
    failure: str = ""
    needs_column: bool = False

    @property
    def format_name(self) -> object:
        return FORMAT_NAMES.get(self.format, "")


@dataclass
class PreviewedPassage:
    file: str
    place: Place
    record: Record
    text: str
    labels: Labels


@dataclass
class Preview:
    files: list[PreviewedFile] = field(default_factory=list)
    more_files: int = 0
    is_partial: bool = False  # whether there are records that were not looked at
    columns: list[str] = field(default_factory=list)
    records: list[tuple[str, Record]] = field(default_factory=list)  # each with its file
    people: set[str] = field(default_factory=set)
    usage: Usage = field(default_factory=Usage)
    problems: int = 0  # items that cannot come in, whatever the ontology
    examples: list[str] = field(default_factory=list)  # of those

    @property
    def readable(self) -> list[PreviewedFile]:
        return [file for file in self.files if not file.failure]

    @property
    def has_labels(self) -> bool:
        """Or may have: a file can be unreadable for its labels alone."""
        labelled = {*json_records.READERS, "brat"} - (set() if self.usage.types else {"jsonl"})
        return any(
            file.format in labelled or (file.format == "jsonl" and file.failure)
            for file in self.files
        )

    @property
    def has_texts(self) -> bool:
        return any(file.format not in ("facts", "aliases") for file in self.readable)

    @property
    def has_tables(self) -> bool:
        return any(file.format in ("table", "facts", "aliases") for file in self.files)


def preview(project: Project, file: BinaryIO, name: str, options: ImportOptions) -> Preview:
    found, room = Preview(), _RECORDS
    for entry in batches.in_file(file, name):
        if len(found.files) < _FILES:
            found.files.append(PreviewedFile(entry.name))
            room -= _look_into(project, entry, options, max(room, _FEWEST_RECORDS), found)
        else:
            found.more_files += 1
            found.is_partial = True
    return found


def _look_into(
    project: Project, entry: Entry, options: ImportOptions, most: int, found: Preview
) -> int:
    file, sample = found.files[-1], list[Record]()
    try:
        with entry.reading(project.text_language, options) as reading:
            try:
                length = 0
                for record in islice(reading.records(), most):
                    sample.append(record)
                    if (length := length + len(record.text)) > 1000 * most:
                        break
                found.is_partial |= len(sample) == most or length > 1000 * most
            finally:
                file.format = reading.format or ""
                found.columns = list(dict.fromkeys([*found.columns, *reading.columns]))
            survey = survey_of(project, entry, reading, options)
            survey.take(sample)
            check_survey(survey, file.format, options)
    except UnreadableFileError as error:
        file.failure = located(entry.name, error.problem)
        file.needs_column = isinstance(error, ColumnNeededError)
        return 0
    found.people.update(survey.people)
    found.usage.types.update(survey.usage.types)
    found.usage.shapes.update(survey.usage.shapes)
    lost = [problem for record in sample for problem in record.problems if problem.item != "note"]
    found.problems += len(lost)
    found.examples += [located(p.file or entry.name, p) for p in lost[: 3 - len(found.examples)]]
    shown = (record for record in sample if record.text.strip())
    found.records += [(entry.name, record) for record in islice(shown, _SHOWN - len(found.records))]
    return len(sample)


def unknown_labels(project: Project, usage: Usage) -> tuple[Counter[str], Counter[str]]:
    """Entity types and relations, with how often each is used. The type "" is a missing one."""
    catalogue = project.catalogue
    matcher = Matcher(catalogue, Mapping())
    usable = catalogue.schema.entity_types
    types = Counter(
        {n: k for n, k in usage.types.items() if n and matcher.type_name(n) not in usable}
    )
    relations: Counter[str] = Counter()
    for (head, spelling, tail), count in usage.shapes.items():
        relation = matcher.relation_name(spelling)
        if relation == NO_RELATION:
            continue
        if relation not in catalogue.schema.pairs:
            relations[spelling] += count
        elif not all(matcher.type_pair(matcher.type_name(head), relation, matcher.type_name(tail))):
            types[""] += count
    if not usage.shapes and usage.types[""]:
        types[""] = usage.types[""]
    return types, relations


def forbidden_pairs(
    project: Project, usage: Usage, options: ImportOptions
) -> Counter[tuple[str, str, str]]:
    """Of types and relations that the ontology has, once the file's are mapped to them."""
    catalogue, schema = project.catalogue, project.catalogue.schema
    matcher = Matcher(project.catalogue, options)
    found: Counter[tuple[str, str, str]] = Counter()
    for (head, relation, tail), count in usage.shapes.items():
        relation = matcher.relation_name(relation)
        head, tail = matcher.type_pair(matcher.type_name(head), relation, matcher.type_name(tail))
        is_known = relation in schema.pairs and {head, tail} <= set(schema.entity_types)
        if is_known and not schema.allows(head, relation, tail):
            first, last = (catalogue.types.by_name[name].label for name in (head, tail))
            found[first, catalogue.relations.by_name[relation].label, last] += count
    return found


def first_passages(
    project: Project, found: Preview, options: ImportOptions
) -> list[PreviewedPassage]:
    """Cut as they will be, and with their labels named as they will be."""
    matcher, shown = Matcher(project.catalogue, options), list[PreviewedPassage]()
    for file, record in found.records:
        mentions, triples = _renamed(record, matcher)
        text = record.text[:20_000]
        for start, end in passages(text, project.text_language, record.marked_spans()):
            inside = {
                mention for mention in mentions if start <= mention.start and mention.end <= end
            }
            labels = Labels.of(
                (t.shifted(-start) for t in triples if {t.head, t.tail} <= inside),
                (mention.shifted(-start) for mention in inside),
            )
            shown.append(
                PreviewedPassage(file, record.place_of(start), record, text[start:end], labels)
            )
    return shown[:_SHOWN]


def _renamed(record: Record, matcher: Matcher) -> Labels:
    def named(mention: Mention) -> Mention:
        return mention._replace(type=matcher.type_name(mention.type) or mention.type)

    triples = []
    for head, spelling, tail in record.all_triples() - record.rejected:
        relation = matcher.relation_name(spelling) or spelling
        types = matcher.type_pair(named(head).type, relation, named(tail).type)
        relation = (
            f"{NO_RELATION} ({spelling})" if relation == NO_RELATION != spelling else relation
        )
        triples.append(Triple(head._replace(type=types[0]), relation, tail._replace(type=types[1])))
    listed = (record.labels or Labels()).mentions
    return Labels.of(triples, (named(mention) for mention in listed if mention.type or not triples))
