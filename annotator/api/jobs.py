from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions.jobs.queueing import cancel
from annotator.api.base import Filters, ProjectEndpoint, Shape
from annotator.api.labels import TripleShape, written_triple
from annotator.models import Job
from annotator.queries.jobs import access_job
from extraction.types import Triple


class Found(TripleShape):
    score = serializers.FloatField()
    version = serializers.IntegerField()


class JobShape(Shape):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Job.Kind.values)
    state = serializers.ChoiceField(Job.State.values)
    unfinished = serializers.BooleanField()
    stage = serializers.CharField(allow_blank=True)
    progress = serializers.FloatField(help_text="Of the stage, from 0 to 1.")
    message = serializers.CharField(allow_blank=True, help_text="How it ended.")
    created_at = serializers.DateTimeField()
    started_at = serializers.DateTimeField(allow_null=True)
    finished_at = serializers.DateTimeField(allow_null=True)
    found = serializers.SerializerMethodField(help_text="In a text that was tried.")

    @extend_schema_field(Found(many=True))
    def get_found(self, job: Job) -> list[dict[str, Any]]:
        return [
            written_triple(Triple.read(triple), job.options["text"])
            | {"score": score, "version": pk}
            for triple, score, pk in (job.found if job.kind == Job.Kind.TRY else ())
        ]


class JobFilters(Filters):
    kind = filters.MultipleChoiceFilter(choices=Job.Kind.choices, distinct=False)
    state = filters.MultipleChoiceFilter(choices=Job.State.choices, distinct=False)


class Jobs(ProjectEndpoint):
    serializer_class = JobShape
    filterset_class = JobFilters

    def get(self, request: Request) -> Response:
        """List the jobs."""
        return self.page(self.project.jobs.order_by("id"))


class OneJob(ProjectEndpoint):
    serializer_class = JobShape

    def get(self, request: Request, job_id: int) -> Response:
        """See how far a job has come."""
        return self.show(access_job(self.project, job_id))


class CancelJob(ProjectEndpoint):
    serializer_class = JobShape

    @extend_schema(request=None)
    def post(self, request: Request, job_id: int) -> Response:
        """Cancel a job. A running one stops within seconds."""
        cancel(self.project, self.user, access_job(self.project, job_id))
        return self.show(access_job(self.project, job_id))
