from dataclasses import dataclass, field

from django.utils.translation import gettext as _


@dataclass
class ImportReport:
    passages: int = 0
    known_texts: int = 0
    triples: int = 0
    proposals: int = 0
    moved: int = 0
    facts: int | None = None  # from a table
    known_facts: int = 0
    skipped: list[tuple[int, str]] = field(default_factory=list)  # line, reason

    def summary(self) -> str:
        parts = [_("New passages: %s.") % self.passages]
        if self.facts is not None:
            parts = [_("Facts: %s.") % self.facts]
        for count, template in (
            (self.known_facts, _("Rows that repeat one of this table’s facts: %s.")),
            (self.known_texts, _("Texts already here: %s.")),
            (self.triples, _("Triples: %s.")),
            (self.proposals, _("Proposals: %s.")),
            (self.moved, _("Moved to validation or test: %s. Retrain before trusting scores.")),
            (len(self.skipped), _("Items left out: %s.")),
        ):
            if count:
                parts.append(template % count)
        return " ".join(parts)
