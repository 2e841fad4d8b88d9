from collections import Counter, defaultdict

from annotator.models import Project
from annotator.models.sql import placeholders, rows


class Totals(Counter[tuple[str, ...]]):
    """By the parts of a key, as `models.tallies.COUNTED` lists them."""

    def of(self, *parts: object) -> int:
        """The sum over the keys that begin so. None stands for any part."""
        wanted = [
            (n, str(int(p) if isinstance(p, bool) else p))
            for n, p in enumerate(parts)
            if p is not None
        ]
        return sum(total for key, total in self.items() if all(key[n] == p for n, p in wanted))


def tallies(project: Project, *names: str) -> list[Totals]:
    """All from one moment."""
    query = f"""
        SELECT name, key, total FROM annotator_tally
        WHERE project_id = %s AND name IN ({placeholders(names)}) AND total <> 0
    """
    found = defaultdict[str, Totals](Totals)
    for name, key, total in rows(query, [project.pk, *names]):
        found[name][tuple(key.split())] = total
    return [found[name] for name in names]


def tally(project: Project, name: str) -> Totals:
    return tallies(project, name)[0]
