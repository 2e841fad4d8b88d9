from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions.adjudication import dismiss_second_look
from annotator.actions.training.requests import request_second_look
from annotator.api.base import Filters, ProjectEndpoint, Shape
from annotator.api.jobs import JobShape
from annotator.api.labels import Text, TripleShape, written_triple
from annotator.models import Role, SecondLook
from annotator.queries.review import history
from extraction.types import Triple


class Doubted(TripleShape):
    score = serializers.FloatField()
    labelled = serializers.BooleanField(help_text="If not, the model misses it in the labels.")


class LookShape(Shape):
    id = serializers.IntegerField()
    passage = Text()
    triples = serializers.SerializerMethodField()

    @extend_schema_field(Doubted(many=True))
    def get_triples(self, look: SecondLook) -> list[dict[str, Any]]:
        return [
            written_triple(Triple.read(triple), look.passage.text)
            | {"score": score, "labelled": labelled}
            for triple, score, labelled in look.disputes
        ]


class SecondLooks(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = LookShape
    filterset_class = Filters

    def get(self, request: Request) -> Response:
        """List the settled passages whose labels the model disputes, the surest first."""
        return self.page(history.second_looks(self.project))

    @extend_schema(request=None, responses={202: JobShape})
    def post(self, request: Request) -> Response:
        """Start the job that looks for them."""
        return self.show(request_second_look(self.project, self.user), 202, JobShape)


class DismissLook(ProjectEndpoint):
    reads = Role.REVIEWER

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, look_id: int) -> Response:
        """Say that the labels are right."""
        look = history.access_second_look(self.project, look_id)
        dismiss_second_look(self.project, self.user, look)
        return Response(status=204)
