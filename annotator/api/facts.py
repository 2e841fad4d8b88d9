from typing import Any

from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions.graph import rulings
from annotator.api.base import (
    Filters,
    IdFilter,
    Number,
    ProjectEndpoint,
    Shape,
    TermFilter,
    YesNoFilter,
)
from annotator.api.entities import End
from annotator.models import Evidence, Fact, Role, Ruling
from annotator.models.graph import LONGEST_NAME
from annotator.queries.graph.choice import Choice
from annotator.queries.graph.entities import access_entity
from annotator.queries.graph.facts import (
    access_fact,
    access_ruling,
    chosen_facts,
    evidence_of,
    facts_of,
)
from extraction import types


class Narrowing(Shape):
    relation = serializers.ListField(child=serializers.CharField(), default=list)
    min_evidence = Number(min_value=1, default=1)
    tag = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Only evidence in such documents."
    )


def choice_of(view: ProjectEndpoint, fields: dict[str, Any]) -> Choice:
    return Choice.named(view.project, fields["relation"], fields["min_evidence"], fields["tag"])


class Edge(Shape):
    id = serializers.IntegerField()
    head = End()
    relation = serializers.SerializerMethodField()
    tail = End()

    def get_relation(self, edge: Fact | Ruling) -> str:
        return str(self.context["project"].catalogue.relations.by_id[edge.relation_id].name)


class FactShape(Edge):
    evidence = serializers.SerializerMethodField(help_text="Its passages, tables and assertion.")

    def get_evidence(self, fact: Fact) -> int:
        return getattr(fact, "count", fact.sources)


class Quote(Shape):
    passage = serializers.IntegerField(source="passage_id")
    text = serializers.CharField(source="passage.text")
    head_start = serializers.IntegerField()
    head_end = serializers.IntegerField()
    tail_start = serializers.IntegerField()
    tail_end = serializers.IntegerField()


class EvidenceShape(Shape):
    id = serializers.IntegerField()
    document = serializers.CharField(source="document.name", allow_null=True)
    line = serializers.IntegerField()
    quote = serializers.SerializerMethodField(help_text="Null for a table's row or an assertion.")
    verdict = serializers.IntegerField(source="verdict_id", allow_null=True)
    ruling = serializers.IntegerField(source="ruling_id", allow_null=True)

    @extend_schema_field(Quote(allow_null=True))
    def get_quote(self, evidence: Evidence) -> Any:
        return Quote(evidence).data if evidence.passage_id else None


class RulingShape(Edge):
    holds = serializers.BooleanField()
    reviewer = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()


class Named(Shape):
    name = serializers.CharField(max_length=LONGEST_NAME)
    type = serializers.CharField()


class NewRuling(Shape):
    head = Named()
    relation = serializers.CharField()
    tail = Named()
    holds = serializers.BooleanField(help_text="True asserts the fact, and false denies it.")


class FactFilters(Filters):
    entity = IdFilter(method="about", help_text="At either end.")
    head_type = TermFilter("types", field_name="head__type")
    tail_type = TermFilter("types", field_name="tail__type")

    def about(self, facts: QuerySet[Fact], field: str, entity_id: int) -> QuerySet[Fact]:
        entity = access_entity(self.project, entity_id)
        self.lead_by(facts_of([entity.pk]))
        return facts.filter(Q(head=entity) | Q(tail=entity))


class RulingFilters(Filters):
    holds = YesNoFilter()
    relation = TermFilter("relations")


class Facts(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = FactShape
    filterset_class = FactFilters

    @extend_schema(parameters=[Narrowing])
    def get(self, request: Request) -> Response:
        """List the facts."""
        choice = choice_of(self, self.parameters(Narrowing))
        return self.page(chosen_facts(self.project, choice), Narrowing().fields)


class OneFact(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = FactShape

    def get(self, request: Request, fact_id: int) -> Response:
        """Read a fact."""
        return self.show(access_fact(self.project, fact_id))


class FactEvidence(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = EvidenceShape
    filterset_class = Filters

    def get(self, request: Request, fact_id: int) -> Response:
        """List what supports a fact."""
        return self.page(evidence_of(access_fact(self.project, fact_id)).order_by("id"))


class Retract(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = RulingShape

    @extend_schema(request=None)
    def post(self, request: Request, fact_id: int) -> Response:
        """Take a fact out of the graph, whatever supports it."""
        fact = access_fact(self.project, fact_id)
        return self.show(rulings.retract(self.project, self.user, fact))


class Rulings(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = RulingShape
    filterset_class = RulingFilters

    def get(self, request: Request) -> Response:
        """List the verdicts on facts as a whole. Of those on one fact, the latest counts."""
        ruled = self.project.rulings.select_related("head", "tail", "reviewer")
        return self.page(ruled.order_by("id"))

    @extend_schema(request=NewRuling, responses={201: RulingShape})
    def post(self, request: Request) -> Response:
        """Assert or deny a fact as a whole."""
        fields = self.read(NewRuling)
        head, tail = (types.Entity(**fields[end]) for end in ("head", "tail"))
        fact = types.Fact(head, fields["relation"], tail)
        return self.show(rulings.rule_on(self.project, self.user, fact, holds=fields["holds"]), 201)


class OneRuling(ProjectEndpoint):
    reads = Role.REVIEWER

    @extend_schema(responses={204: None})
    def delete(self, request: Request, ruling_id: int) -> Response:
        """Withdraw a verdict on a fact."""
        rulings.withdraw_ruling(self.project, self.user, access_ruling(self.project, ruling_id))
        return Response(status=204)
