from dataclasses import dataclass, field

from extraction.formats.choices import Choices
from extraction.formats.record import SplitName
from ontology.matching import Mapping


@dataclass(frozen=True)
class ImportOptions(Choices, Mapping):
    """Everything that the import page asks. Each field is plain JSON, and a flag of the command."""

    split: SplitName | None = None
    annotator_per_file: bool = False  # each file is the work of the person that it is named for
    settled: bool = False  # labels are answers, whoever the file says made them
    tags: list[str] = field(default_factory=list)
