"""One text with its labels: what every reader yields and the writers take."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal, NamedTuple

from extraction.formats.offsets import CODE_POINTS, Ruler
from extraction.formats.problems import Item, Problem, gettext_noop
from extraction.text.sentences import Span
from extraction.types import Additions, Labels, Mention, Prediction, Triple

SplitName = Literal["train", "validation", "test"]
Spans = tuple[Span, ...]

_LONGEST_QUOTE = 80


class Place(NamedTuple):
    """Where the text from this offset on stands in its file."""

    offset: int
    line: int
    page: int = 0


@dataclass(slots=True)
class Record:
    """Type and relation names are as the file spells them. A type left out is ""."""

    text: str
    line: int = 0
    id: str = ""
    heading: str = ""
    places: Sequence[Place] = ()  # of running text, which goes over lines or pages
    labels: Labels | None = None  # None is unlabelled; empty is "no triples"
    complete: bool = False
    unsought: Additions = field(default_factory=Additions)  # it is complete for all but these
    rejected: frozenset[Triple] = frozenset()
    predictions: tuple[Prediction, ...] = ()
    split: SplitName | None = None
    annotator: str = ""
    is_table_row: bool = False  # then the text is no more than the names of its mentions
    aliases: tuple[str, ...] = ()  # of a table row's one mention

    problems: list[Problem] = field(default_factory=list)
    gaps: list[Span] | None = None  # if it is complete except where items were lost: there
    repeats: int = 0  # triples that it lists more than once
    denials: int = 0  # its NA and rejected triples, once they are fitted to an ontology
    file: str = ""  # as in Problem
    item_lines: dict[Spans, int] | None = None  # where each label has a line of its own
    offset: int = 0  # of this text in the one that `item_lines` counts in

    def all_triples(self) -> set[Triple]:
        labelled = self.labels.triples if self.labels else ()
        return {*labelled, *self.rejected, *(found.triple for found in self.predictions)}

    @property
    def is_bare(self) -> bool:
        return self.labels is None and not self.rejected and not self.predictions

    def marked_spans(self) -> list[Span]:
        mentions = self.labels.mentions if self.labels else ()
        return [*(t.extent for t in self.all_triples()), *(mention[:2] for mention in mentions)]

    def place_of(self, offset: int) -> Place:
        index = bisect_right(self.places, offset, key=lambda place: place.offset)
        return self.places[index - 1] if index else Place(0, self.line)

    def completeness(self, starts: Sequence[int]) -> list[bool]:
        """Of each piece of the text, when it is cut at these offsets."""
        if self.gaps is None:
            return [self.complete] * len(starts)
        opened = [0] * (len(starts) + 1)
        for first, last in self.gaps:
            opened[bisect_right(starts, first) - 1] += 1
            opened[bisect_left(starts, last)] -= 1
        return [not gaps for gaps in accumulate(opened[:-1])]

    def distinct(self, triples: Iterable[Triple | None]) -> frozenset[Triple]:
        listed = [triple for triple in triples if triple]
        found = frozenset(listed)
        self.repeats += len(listed) - len(found)
        return found

    def report(
        self, item: Item, template: str, about: str = "", at: Spans = (), /, **values: object
    ) -> None:
        """List something that says nothing about the labels that remain."""
        line = self.line
        if self.item_lines:
            spans = tuple((start + self.offset, end + self.offset) for start, end in at)
            line = self.item_lines.get(spans, line)
        self.problems.append(Problem(line, template, values, item, about, self.file))

    def skip(
        self, item: Item, template: str, about: str = "", at: Spans = (), /, **values: object
    ) -> None:
        """Report a label that is left out. Nobody can then vouch for the text around it."""
        self.report(item, template, about, at, **values)
        if self.complete:
            self.complete, self.gaps = False, []
        if self.gaps is not None:
            known = at and all(0 <= start < end <= len(self.text) for start, end in at)
            self.gaps += at if known else [(0, len(self.text))]

    def skip_mention(self, mention: Mention, template: str, /, **values: object) -> None:
        item: Item = "row" if self.is_table_row else "mention"
        self.skip(item, template, self._quoted(mention), (mention[:2],), **values)

    def skip_triple(self, triple: Triple, template: str, /, **values: object) -> None:
        item: Item = "row" if self.is_table_row else "triple"
        self.skip(
            item, template, self.spelled(triple), (triple.head[:2], triple.tail[:2]), **values
        )

    def spelled(self, triple: Triple) -> str:
        head, relation, tail = triple
        return f"{self._quoted(head)} → {shortened(relation)} → {self._quoted(tail)}"

    def mention(
        self,
        start: int,
        end: int,
        type_name: str,
        name: str | None,
        rulers: Sequence[Ruler] = (CODE_POINTS,),
    ) -> Mention | None:
        """The mention at these offsets, if they hold the name that the file expects there.

        Without a name to tell the rulers apart, the first one counts.
        """
        is_plain = rulers[0] is CODE_POINTS and 0 <= start < end <= len(self.text)
        if is_plain and self.text[start:end] == name and not name.isspace():
            return Mention(start, end, type_name.strip())
        for ruler in rulers if name is not None else rulers[:1]:
            first, last = ruler.offset(start), ruler.offset(end)
            if 0 <= first < last <= len(self.text):
                found = self.text[first:last].strip()
                if found and (name is None or found.split() == name.split()):
                    return Mention(first, last, type_name.strip())
        first, last = span = rulers[0].offset(start), rulers[0].offset(end)
        found = self.text[first:last] if 0 <= first < last <= len(self.text) else ""
        template = gettext_noop("There is no text at %(start)s–%(end)s.")
        if found.strip():
            template = gettext_noop("The text at %(start)s–%(end)s is “%(found)s”, not “%(name)s”.")
        values = {"found": shortened(found), "name": shortened(name or "")}
        self.skip("mention", template, "", (span,), start=start, end=end, **values)
        return None

    def triple(self, head: Mention | None, relation: str, tail: Mention | None) -> Triple | None:
        if head and tail and relation.strip():
            return Triple(head, relation.strip(), tail)
        ends = tuple(end[:2] for end in (head, tail) if end)
        about = " → ".join((self._quoted(head), relation.strip() or "?", self._quoted(tail)))
        template = gettext_noop("The triple lacks its head or its tail.")
        if head and tail:
            template = gettext_noop("The relation has no type.")
        self.skip("triple", template, about, ends)
        return None

    def _quoted(self, mention: Mention | None) -> str:
        if mention is None:
            return "?"
        return shortened(self.text[mention.start : mention.end])


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"
