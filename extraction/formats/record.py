"""One text with its labels: what every reader yields and the record format writes."""

from dataclasses import dataclass, field
from typing import Literal

from extraction.formats.problems import Problem, gettext_noop
from extraction.types import Labels, Mention, Prediction, Triple

SplitName = Literal["train", "validation", "test"]


@dataclass(slots=True)
class Record:
    """Type and relation names are as the file spells them. A type left out is ""."""

    text: str
    line: int = 0
    id: str = ""
    heading: str = ""
    spans_lines: bool = False  # whether the text's line breaks are the file's own
    labels: Labels | None = None  # None is unlabelled; empty is "no triples"
    complete: bool = False
    rejected: frozenset[Triple] = frozenset()
    predictions: tuple[Prediction, ...] = ()
    split: SplitName | None = None
    annotator: str = ""
    is_table_row: bool = False  # then the text is no more than the names of its one triple
    problems: list[Problem] = field(default_factory=list)

    def all_triples(self) -> set[Triple]:
        labelled = self.labels.triples if self.labels else ()
        return {*labelled, *self.rejected, *(found.triple for found in self.predictions)}

    def marked_spans(self) -> list[tuple[int, int]]:
        mentions = self.labels.mentions if self.labels else ()
        return [*(t.extent for t in self.all_triples()), *(mention[:2] for mention in mentions)]

    def skip(self, template: str, **values: object) -> None:
        """Report an item that is left out. Nobody can then vouch for what remains."""
        self.problems.append(Problem(self.line, template, values))
        self.complete = False

    def mention(self, start: int, end: int, type_name: str, name: str | None) -> Mention | None:
        """The mention at these offsets, if they hold the name that the file expects there."""
        found = self.text[start:end]
        if not 0 <= start < end <= len(self.text) or found.isspace():
            self.skip(gettext_noop("There is no text at %(start)s–%(end)s."), start=start, end=end)
        elif name is not None and found.strip() != name.strip():
            self.skip(
                gettext_noop("The text at %(start)s–%(end)s is “%(found)s”, not “%(name)s”."),
                start=start,
                end=end,
                found=found,
                name=name,
            )
        else:
            return Mention(start, end, type_name.strip())
        return None

    def triple(self, head: Mention | None, relation: str, tail: Mention | None) -> Triple | None:
        if head is None or tail is None:
            self.skip(
                gettext_noop("A “%(relation)s” triple lacks its head or its tail."),
                relation=relation,
            )
        elif not relation.strip():
            self.skip(
                gettext_noop("The relation from “%(head)s” to “%(tail)s” has no type."),
                head=head.name_in(self.text),
                tail=tail.name_in(self.text),
            )
        else:
            return Triple(head, relation.strip(), tail)
        return None
