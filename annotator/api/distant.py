from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions.distant import exclude_name, include_name
from annotator.api.base import Filters, ProjectEndpoint, Shape
from annotator.api.entities import Name
from annotator.queries.distant import access_exclusion
from extraction.text.names import fold


class Exclusion(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()


class Exclusions(ProjectEndpoint):
    serializer_class = Exclusion
    filterset_class = Filters

    def get(self, request: Request) -> Response:
        """List the names that distant labelling does not look for."""
        return self.page(self.project.excluded_names.order_by("id"))

    @extend_schema(request=Name, responses={201: Exclusion})
    def post(self, request: Request) -> Response:
        """Exclude a name, and label again without it. Its facts stay in the graph."""
        name = self.read(Name)["name"]
        exclude_name(self.project, self.user, name)
        return self.show(self.project.excluded_names.get(key=fold(name)), 201)


class OneExclusion(ProjectEndpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, exclusion_id: int) -> Response:
        """Look for the name again."""
        include_name(self.project, self.user, access_exclusion(self.project, exclusion_id))
        return Response(status=204)
