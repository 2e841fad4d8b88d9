"""The part of the graph that a page or an export is narrowed to."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import (
    BooleanField,
    Count,
    Exists,
    ExpressionWrapper,
    F,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
)
from django.db.models.functions import Coalesce
from django.db.models.lookups import GreaterThan
from django.utils.translation import gettext as _

from annotator.models import Evidence, Fact, Project, Tag
from annotator.queries.copies import is_shared_by, shared_by
from ontology.spec import OntologyError


def tag_names(project: Project) -> list[str]:
    tags = Tag.objects.filter(document__project=project)
    return sorted(tags.values_list("name", flat=True).distinct())


@dataclass(frozen=True)
class Choice:
    """With tags, only the evidence in documents that have one of them counts."""

    relations: tuple[int, ...] = ()  # none is all
    least_evidence: int = 1
    tags: tuple[str, ...] = ()

    @classmethod
    def named(
        cls,
        project: Project,
        relations: Iterable[str] = (),
        least_evidence: int = 1,
        tags: Iterable[str] = (),
    ) -> "Choice":
        """A name that the project does not know is refused: it would give an empty graph."""
        terms, ids, tags = project.catalogue.relations, [], tuple(tags)
        for name in relations:
            if (relation := terms.find(name)) is None:
                message = _("There is no relation “%(name)s”. There are: %(known)s.")
                raise OntologyError(message % {"name": name, "known": ", ".join(terms.by_name)})
            ids.append(relation.pk)
        if tags and (unknown := set(tags).difference(tag_names(project))):
            raise OntologyError(_("No document has the tag “%s”.") % min(unknown))
        return cls(tuple(ids), min(max(1, least_evidence), 2**31 - 1), tags)

    @property
    def is_everything(self) -> bool:
        return self == Choice()

    def facts(self, project: Project) -> QuerySet[Fact]:
        """Each with its `count` of evidence."""
        facts = Fact.objects.filter(project=project)
        if self.tags:
            tagged = self.tagged(project)
            facts = facts.filter(pk__in=tagged.values("fact"))
        return self.counted(project, self._narrowed(project, facts))

    def among(self, project: Project, facts: QuerySet[Fact]) -> QuerySet[Fact]:
        """As `facts`, for the few that the caller has picked by their ends."""
        return self.counted(project, self.passing(project, facts))

    def passing(self, project: Project, facts: QuerySet[Fact]) -> QuerySet[Fact]:
        """As `among`, without the counts."""
        if self.tags:
            facts = facts.filter(Exists(self._evidence(project, OuterRef("pk"))))
        return self._narrowed(project, facts)

    def leads(self, project: Project) -> list[QuerySet[Any, int]]:
        """Ids that an index gives. Each set holds all its facts. That of the tags is first."""
        facts, leads = Fact.objects.filter(project=project), list[QuerySet[Any, int]]()
        if self.tags:
            tagged = self.tagged(project)
            if self.relations:
                tagged = tagged.filter(relation__in=self.relations)
            leads.append(
                tagged.alias(filed=F("fact") + 0).filter(filed__gt=0).values_list("fact", flat=True)
            )
        if self.least_evidence > 1:  # the first condition is that of the index
            well_known = facts.filter(sources__gt=1).filter(sources__gte=self.least_evidence)
            leads.append(well_known.values_list("pk", flat=True))
        if self.relations:
            leads.append(facts.filter(relation__in=self.relations).values_list("pk", flat=True))
        return leads

    def counted(self, project: Project, facts: QuerySet[Fact]) -> QuerySet[Fact]:
        return facts.annotate(count=self.count(project, "pk") if self.tags else F("sources"))

    def _narrowed(self, project: Project, facts: QuerySet[Any]) -> QuerySet[Fact]:
        if self.relations:
            facts = facts.filter(relation__in=self.relations)
        if self.least_evidence > 1:  # the stored count first, which spares most of the counting
            facts = facts.filter(sources__gte=self.least_evidence)
            if self.tags:
                facts = facts.filter(
                    GreaterThan(self.count(project, "pk"), self.least_evidence - 1)
                )
        return facts

    def evidence(self, project: Project, fact: Any) -> QuerySet[Evidence]:
        """Of one fact: text before tables, and the earliest first."""
        return self._evidence(project, fact).order_by(_IS_NO_TEXT, "pk")

    def _evidence(self, project: Project, fact: Any) -> QuerySet[Evidence]:
        evidence = Evidence.objects.filter(fact=fact)
        if self.tags:
            # The sum keeps SQLite from going through all the evidence of those documents.
            documents = self._documents(project)
            evidence = evidence.alias(source=F("document") + 0)
            evidence = evidence.filter(Q(source__in=documents) | is_shared_by(documents, "passage"))
        return evidence

    def count(self, project: Project, fact: str) -> Subquery:
        sources = Count(Coalesce("passage", F("document") * -1), distinct=True)
        evidence = self._evidence(project, OuterRef(fact)).values("fact")
        return Subquery(evidence.annotate(sources=sources).values("sources"))

    def tagged(self, project: Project) -> QuerySet[Evidence]:
        documents = self._documents(project)
        return Evidence.objects.filter(Q(document__in=documents) | shared_by(documents, "passage"))

    def _documents(self, project: Project) -> QuerySet[Tag, Any]:
        return Tag.objects.filter(document__project=project, name__in=self.tags).values("document")


_IS_NO_TEXT = ExpressionWrapper(Q(passage=None), BooleanField())
EVERYTHING = Choice()
