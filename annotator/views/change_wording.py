"""A row of the change log in words. What has no wording here is shown as it is stored."""

import json
from collections.abc import Iterator
from contextlib import suppress

from django.utils.text import Truncator, capfirst
from django.utils.translation import gettext_lazy as _

from annotator.models import Change, Project
from ontology.labels import unpack

_LONGEST = 200

ACTIONS = {
    "annotate": _("Labelled"),
    "create_project": _("Created the project"),
}
_KEYS = {
    "name": _("Name"),
}


def action_label(action: str) -> str:
    return str(ACTIONS.get(action) or _as_stored(action))


def details(project: Project, change: Change) -> Iterator[tuple[str, str]]:
    """Pairs of a name and a value. A triple has no name."""
    detail = dict(change.detail)
    if change.passage and "labels" in detail:
        with suppress(KeyError):  # the ontology has lost one of their types since
            for triple in sorted(unpack(detail["labels"], project.catalogue).triples):
                head, _name, tail = triple.fact_in(change.passage.text)
                relation = project.catalogue.relations.by_name[triple.relation]
                yield "", f"{head.name} → {relation.label} → {tail.name}"
            del detail["labels"]
    for key, value in sorted(detail.items()):
        if value not in (None, "", []):
            yield str(_KEYS.get(key) or _as_stored(key)), Truncator(_worded(value)).chars(_LONGEST)


def _worded(value: object) -> str:
    match value:
        case bool():
            return str(_("Yes") if value else _("No"))
        case list():
            return ", ".join(map(_worded, value))
        case dict():
            return json.dumps(value, ensure_ascii=False)
    return str(value)


def _as_stored(name: str) -> str:
    return capfirst(name.replace("_", " "))
