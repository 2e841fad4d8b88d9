from django.http import Http404, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions.review import unreviewed as actions
from annotator.api.base import ProjectEndpoint, Shape
from annotator.queries.review.unreviewed import Estimate, estimate
from annotator.views.base import download


class Drawing(Shape):
    min_score = serializers.FloatField(min_value=0, max_value=1)


class EstimateShape(Shape):
    min_score = serializers.FloatField(source="sample.least")
    unreviewed = serializers.IntegerField(source="sample.population", help_text="At the draw.")
    to_judge = serializers.IntegerField(help_text="They are in `proposals/?sample=true`.")
    judged = serializers.IntegerField()
    accepted = serializers.IntegerField()
    interval = serializers.SerializerMethodField(help_text="Of the precision, at 95%.")
    outdated = serializers.BooleanField(help_text="Draw another sample.")
    is_ready = serializers.BooleanField(help_text="For the export.")

    def get_interval(self, found: Estimate) -> list[float] | None:
        return list(found.interval) if found.judged else None


class Sample(ProjectEndpoint):
    serializer_class = EstimateShape

    def get(self, request: Request) -> Response:
        """See what the sample says of the proposals that nobody has reviewed."""
        if (found := estimate(self.project)) is None:
            raise Http404
        return self.show(found)

    @extend_schema(request=Drawing)
    def post(self, request: Request) -> Response:
        """Draw a random sample of those with at least that score, for reviewers to judge."""
        actions.draw_sample(self.project, self.user, self.read(Drawing)["min_score"])
        return self.get(request)


class UnreviewedExport(ProjectEndpoint):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request) -> HttpResponseBase:
        """Download the unreviewed proposals, once the sample is judged."""
        self.parameters(Shape)
        content = actions.export_unreviewed(self.project, self.user)
        return download(content, "text/csv", f"{self.project.slug}-UNREVIEWED-proposals.csv")
