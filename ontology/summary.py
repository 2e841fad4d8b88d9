"""A plan in words."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from ontology.editing import described
from ontology.models import RelationType
from ontology.plan import Plan, Step

_SENTENCES = {
    "add": _("Add “%(name)s”."),
    "rename": _("Rename “%(other)s” to “%(name)s”."),
    "merge": _("Merge “%(other)s” into “%(name)s”."),
    "retire": _("Retire “%(name)s”."),
    "restore": _("Bring “%(name)s” back into use."),
    "delete": _("Delete “%(name)s”, which no work uses."),
    "reword": _("Change the label, definition or example of “%(name)s”."),
    "restyle": _("Change the colour or key of “%(name)s”."),
    "symmetric": _("Make “%(name)s” symmetric."),
    "directed": _("Give “%(name)s” a direction."),
    "meaning": _("Change whether “%(name)s” means “same as”, or is the negative class."),
    "allow": _("Pairs that “%(name)s” gains: %(other)s."),
    "forbid": _("Pairs that “%(name)s” loses: %(other)s."),
    "guidelines": _("Replace the guidelines."),
}


class Edit(NamedTuple):
    what: str
    name: str = ""
    other: str = ""

    def __str__(self) -> str:
        return _SENTENCES[self.what] % self._asdict()


def edits(plan: Plan, deleted: Collection[Step]) -> list[Edit]:
    found: list[Edit] = []
    for step in plan.steps:
        found += [Edit("delete", step.wanted.name)] if step in deleted else _of_a_type(step)
    before = {plan.renamed(*ids) for ids in plan.catalogue.all_pair_ids}
    for what, pairs in (("allow", set(plan.pairs) - before), ("forbid", before - set(plan.pairs))):
        counts = Counter(relation for _head, relation, _tail in pairs)
        found += [Edit(what, name, str(count)) for name, count in sorted(counts.items())]
    return found


def _of_a_type(step: Step) -> Iterator[Edit]:
    new, name = step.wanted, step.wanted.name
    if step.stored is None:
        yield Edit("add", name)
        return
    old = described(step.stored)
    if old.name != name:
        yield Edit("rename", name, old.name)
    yield from (Edit("merge", name, term.name) for term in step.absorbed)
    if old.retired != new.retired:
        yield Edit("retire" if new.retired else "restore", name)
    elif (old.colour, old.key) != (new.colour, new.key):
        yield Edit("restyle", name)
    if (old.zh, old.en) != (new.zh, new.en):
        yield Edit("reword", name)
    if isinstance(was := step.stored, RelationType):
        if was.symmetric != step.relation.symmetric:
            yield Edit("directed" if was.symmetric else "symmetric", name)
        if (was.same_as, was.negative) != (step.relation.same_as, step.relation.negative):
            yield Edit("meaning", name)
