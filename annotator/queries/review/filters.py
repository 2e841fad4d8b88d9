"""What a reviewer can narrow the queue by."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from django.db.models import Max, Q
from django.db.models.functions import Coalesce

from annotator.models import Passage, Project, Proposal
from annotator.queries.paging import FEW
from extraction.text.names import fold

IMPORTED = "imported"  # in place of a model's kind


@dataclass(frozen=True)
class Wanted:
    """A reviewer's order and filters."""

    order: Literal["likely", "informative"] = "likely"
    relation: int | None = None
    entity: str = ""  # part of a name
    document: str = ""  # part of a file's name
    least: float | None = None
    most: float | None = None
    model: str = ""
    unfinished: bool = False  # passages with nothing left to judge, that nobody has completed
    sample: bool = False


class Filter(NamedTuple):
    condition: Q
    few: Callable[[], list[int] | None]  # the ids of all that may pass, unless they are many


def filters(project: Project, wanted: Wanted) -> Iterator[Filter]:
    """Those whose few are cheapest to find come first."""

    def indexed(condition: Q, lead: Q | None = None) -> Filter:
        return Filter(condition, lambda: _if_few(project, (lead or condition) & Q(verdict=None)))

    if wanted.document:
        documents = project.documents.filter(name__icontains=wanted.document)
        within = Q(passage__in=Passage.objects.filter(document__in=documents))
        yield indexed(Q(passage__document__name__icontains=wanted.document), within)
    if wanted.relation:
        yield indexed(Q(relation=wanted.relation))
    if wanted.model == IMPORTED:
        yield indexed(Q(version=None))
    elif wanted.model:
        versions = project.versions.filter(kind=wanted.model).values_list("pk", flat=True)
        yield indexed(Q(version__in=list(versions)))
    if key := fold(wanted.entity):
        aliases = _aliases(project, key)
        named = Q(head_key__contains=key, tail_key__contains=key, _connector=Q.OR)
        named |= Q(head_key__in=aliases, tail_key__in=aliases, _connector=Q.OR)
        newest = Proposal.objects.aggregate(id=Max("id"))["id"]
        yield Filter(named, lambda: _naming(project, named, project.created_at, newest))


@lru_cache(maxsize=64)
def _naming(project: Project, named: Q, *unchanged: object) -> list[int] | None:
    """No index finds a part of a name. The answer holds until there is a new proposal."""
    return _if_few(project, named)


def _if_few(project: Project, condition: Q) -> list[int] | None:
    """With the project in the query, SQLite would go by the queue's index."""
    found = list(Proposal.objects.filter(condition).values_list("pk", "project")[: FEW + 1])
    return [pk for pk, of in found if of == project.pk] if len(found) <= FEW else None


def _aliases(project: Project, key: str) -> list[str]:
    roots = list(project.entities.filter(key=key).values_list(Coalesce("root", "pk"), flat=True))
    group = project.entities.model.objects.filter(Q(pk__in=roots) | Q(root__in=roots))
    return list(group.values_list("key", flat=True))
