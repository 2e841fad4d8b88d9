from django.http import FileResponse
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions.training import requests, versions
from annotator.api.base import Filters, Number, ProjectEndpoint, Shape, YesNoFilter
from annotator.api.jobs import JobShape
from annotator.models import ModelKind
from annotator.queries.training import access_version


class VersionShape(Shape):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(ModelKind.values)
    number = serializers.IntegerField()
    active = serializers.BooleanField()
    preset = serializers.CharField(allow_blank=True)
    trained_on = serializers.DictField(child=serializers.IntegerField())
    scores = serializers.DictField(help_text="By split.")
    threshold_tuned = serializers.BooleanField()
    seconds = serializers.FloatField()
    created_at = serializers.DateTimeField()


class Started(Shape):
    jobs = JobShape(many=True)


class Sentence(Shape):
    text = serializers.CharField(max_length=requests.LONGEST_TRY, trim_whitespace=False)


class Schedule(Shape):
    after = Number(
        min_value=10, max_value=1_000_000, allow_null=True, help_text="New verdicts. Null is never."
    )


class VersionFilters(Filters):
    kind = filters.ChoiceFilter(choices=ModelKind.choices)
    active = YesNoFilter()


class Versions(ProjectEndpoint):
    serializer_class = VersionShape
    filterset_class = VersionFilters

    def get(self, request: Request) -> Response:
        """List the model versions, with their scores."""
        return self.page(self.project.versions.defer("errors", "losses").order_by("id"))


class OneVersion(ProjectEndpoint):
    serializer_class = VersionShape

    def get(self, request: Request, version_id: int) -> Response:
        """Read a model version."""
        return self.show(access_version(self.project, version_id))


class Activate(ProjectEndpoint):
    serializer_class = VersionShape

    @extend_schema(request=None)
    def post(self, request: Request, version_id: int) -> Response:
        """Put a version in use. A job then brings its proposals into the queue."""
        version = access_version(self.project, version_id)
        requests.put_in_use(self.project, self.user, version)
        return self.show(version)


class Archive(ProjectEndpoint):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, version_id: int) -> FileResponse:
        """Download a version's weights, settings and training snapshot."""
        version = access_version(self.project, version_id)
        name = f"{self.project.slug}-{version.kind}-v{version.number}.zip"
        archive = versions.open_archive(self.project, self.user, version)
        return FileResponse(archive, as_attachment=True, filename=name)


class Train(ProjectEndpoint):
    @extend_schema(request=None, responses={202: Started})
    def post(self, request: Request) -> Response:
        """Train each model that has something to learn from, and fill the review queue."""
        self.read(Shape)  # it has no options
        return self.show({"jobs": requests.retrain(self.project, self.user)}, 202, Started)


class Predict(ProjectEndpoint):
    @extend_schema(request=None, responses={202: JobShape})
    def post(self, request: Request) -> Response:
        """Find more proposals with the versions in use."""
        self.read(Shape)  # it has no options
        return self.show(requests.request_proposals(self.project, self.user), 202, JobShape)


class TryText(ProjectEndpoint):
    @extend_schema(request=Sentence, responses={202: JobShape})
    def post(self, request: Request) -> Response:
        """Extract triples from a text, and store nothing.

        The job's `found` has them, until you try the next text.
        """
        job = requests.request_try(self.project, self.user, **self.read(Sentence))
        return self.show(job, 202, JobShape)


class Retraining(ProjectEndpoint):
    serializer_class = Schedule

    def get(self, request: Request) -> Response:
        """See after how many verdicts the models retrain by themselves."""
        return self.show({"after": self.project.retrain_after})

    def put(self, request: Request) -> Response:
        """Set after how many verdicts the models retrain by themselves."""
        requests.set_retraining(self.project, self.user, **self.read(Schedule))
        return self.get(request)
