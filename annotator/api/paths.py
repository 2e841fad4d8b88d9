from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import Number, ProjectEndpoint, Shape
from annotator.api.facts import FactShape, Narrowing, choice_of
from annotator.models import Fact, Role
from annotator.queries.graph.entities import access_entity
from annotator.queries.graph.lens import LEAVING, Lens
from annotator.queries.graph.paths import Paths as Found
from annotator.queries.graph.paths import shortest_paths


class Between(Narrowing):
    start = Number()
    goal = Number()
    direction = serializers.ChoiceField(
        list(LEAVING), required=False, help_text="`out` follows the arrows, and `in` goes back."
    )
    avoid = serializers.ListField(child=Number(), default=list, max_length=40)
    thorough = serializers.BooleanField(default=False, help_text="Search for longer.")


class Ways(Shape):
    paths = serializers.ListField(child=FactShape(many=True), help_text="From start to goal.")
    gave_up = serializers.BooleanField(help_text="There may be a path, or a shorter one.")


class Paths(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = Ways

    @extend_schema(parameters=[Between])
    def get(self, request: Request) -> Response:
        """Find a few of the shortest paths between two entities."""
        project, given = self.project, self.parameters(Between)
        ids = given["start"], given["goal"], *given["avoid"]
        start, goal, *avoided = (access_entity(project, pk).pk for pk in ids)
        leaving = LEAVING.get(given.get("direction", ""))
        lens = Lens(project, choice_of(self, given), leaving=leaving, avoided=tuple(avoided))
        found = shortest_paths(lens, start, goal, given["thorough"]) if start != goal else Found([])
        rows = Fact.objects.filter(pk__in=[arc.id for path in found.found for arc in path])
        facts = lens.choice.counted(project, rows).select_related("head", "tail").in_bulk()
        whole = (path for path in found.found if all(arc.id in facts for arc in path))
        paths = [[facts[arc.id] for arc in path] for path in whole]
        return self.show({"paths": paths, "gave_up": found.gave_up})
