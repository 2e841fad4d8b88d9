"""One's own labelling. Nothing here shows another person's."""

from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions import labelling
from annotator.api.base import Filters, IdFilter, Number, ProjectEndpoint, Shape
from annotator.api.labels import LabelsShape, Text, read_labels, written
from annotator.models import Annotation, Role
from annotator.queries.labelling import access_annotation
from ontology.labels import unpack


class AnnotationShape(Shape):
    id = serializers.IntegerField()
    state = serializers.ChoiceField(Annotation.State.values)
    revision = serializers.IntegerField()
    passage = Text()
    labels = serializers.SerializerMethodField()
    submitted_at = serializers.DateTimeField(allow_null=True)

    @extend_schema_field(LabelsShape(allow_null=True))
    def get_labels(self, own: Annotation) -> dict[str, Any] | None:
        if own.labels is None:
            return None
        return written(unpack(own.labels, self.context["project"].catalogue), own.passage.text)


class Submission(Shape):
    labels = LabelsShape()
    revision = Number(help_text="The one that you last read.")


class Comment(Shape):
    comment = serializers.CharField(max_length=labelling.MAX_COMMENT_LENGTH)


class AnnotationFilters(Filters):
    state = filters.ChoiceFilter(choices=Annotation.State.choices)
    passage = IdFilter()
    since = filters.IsoDateTimeFilter("submitted_at", "gte", help_text="First submitted since.")


class _Own(ProjectEndpoint):
    reads = Role.ANNOTATOR
    serializer_class = AnnotationShape


class Annotations(_Own):
    filterset_class = AnnotationFilters

    def get(self, request: Request) -> Response:
        """List your own annotations."""
        own = self.project.annotations.filter(annotator=self.user)
        return self.page(own.select_related("passage__document").order_by("id"), scope=own)


class Claim(_Own):
    @extend_schema(request=None, responses={200: AnnotationShape, 204: None})
    def post(self, request: Request) -> Response:
        """Get the passage that you have in hand, or else the next one.

        204 means that none is left for you.
        """
        claimed = labelling.claim(self.project, self.user) if self.project.catalogue.types else None
        return self.show(claimed) if claimed else Response(status=204)


class OneAnnotation(_Own):
    def get(self, request: Request, annotation_id: int) -> Response:
        """Read an annotation of your own."""
        return self.show(access_annotation(self.project, self.user, annotation_id))

    @extend_schema(request=Submission)
    def put(self, request: Request, annotation_id: int) -> Response:
        """Submit or correct it.

        You vouch that the passage has no other triple.
        """
        project, fields = self.project, self.read(Submission)
        text = access_annotation(project, self.user, annotation_id).passage.text
        labels = read_labels(fields["labels"], text, project.catalogue)
        return self.show(
            labelling.submit(project, self.user, annotation_id, labels, fields["revision"])
        )


class Skip(_Own):
    @extend_schema(request=Comment)
    def post(self, request: Request, annotation_id: int) -> Response:
        """Give the passage back, and tell the reviewers why."""
        own = access_annotation(self.project, self.user, annotation_id)
        labelling.skip(self.project, own, self.read(Comment)["comment"])
        return self.show(own)


class RaiseFlag(_Own):
    @extend_schema(request=Comment)
    def post(self, request: Request, annotation_id: int) -> Response:
        """Tell the reviewers of a doubt about the passage."""
        own = access_annotation(self.project, self.user, annotation_id)
        labelling.flag(self.project, own, self.read(Comment)["comment"])
        return self.show(own)
