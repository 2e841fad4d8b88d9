from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions import adjudication
from annotator.api.base import Filters, IdFilter, Number, ProjectEndpoint, Shape
from annotator.api.labels import LabelsShape, Text, read_labels, written
from annotator.models import Passage, Role
from annotator.queries.adjudication import access_compared_passage, disputes_for, opinions_for
from annotator.queries.labelling import access_flag, open_flags


class Dispute(Text):
    state = serializers.ChoiceField(Passage.State.values)
    revision = serializers.IntegerField()


class Opinion(Shape):
    annotator = serializers.CharField(allow_null=True, help_text="Null for the standing answer.")
    labels = LabelsShape()


class Comparison(Shape):
    passage = Dispute()
    opinions = Opinion(many=True)


class Decision(Shape):
    labels = LabelsShape(allow_null=True, help_text="Null sets the passage aside.")
    revision = Number(help_text="The passage's, as you last read it.")


class FlagShape(Shape):
    id = serializers.IntegerField()
    passage = Text()
    author = serializers.CharField()
    skipped = serializers.BooleanField()
    comment = serializers.CharField()
    created_at = serializers.DateTimeField()


class Resolution(Shape):
    adjudicate = serializers.BooleanField(default=False, help_text="Make the passage a dispute.")


class DisputeFilters(Filters):
    document = IdFilter()


class Disputes(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = Dispute
    filterset_class = DisputeFilters

    def get(self, request: Request) -> Response:
        """List the disputes that you may settle."""
        disputes = disputes_for(self.project, self.user)
        return self.page(disputes.select_related("document").order_by("id"))


class Adjudication(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = Comparison

    def get(self, request: Request, passage_id: int) -> Response:
        """Compare the annotations of a passage that has left labelling.

        A dispute that is another reviewer's to settle shows none.
        """
        return self._compared(access_compared_passage(self.project, passage_id))

    @extend_schema(request=Decision)
    def put(self, request: Request, passage_id: int) -> Response:
        """Settle a dispute."""
        project, fields = self.project, self.read(Decision)
        passage = access_compared_passage(project, passage_id)
        labels = fields["labels"] and read_labels(fields["labels"], passage.text, project.catalogue)
        adjudication.adjudicate(project, self.user, passage, labels, fields["revision"])
        return self._compared(passage)

    @extend_schema(request=None)
    def post(self, request: Request, passage_id: int) -> Response:
        """Reopen the passage as a dispute. Its answer stands until it is settled again."""
        passage = access_compared_passage(self.project, passage_id)
        adjudication.send_to_adjudication(self.project, self.user, passage)
        return self._compared(passage)

    def _compared(self, passage: Passage) -> Response:
        opinions = [
            {"annotator": author, "labels": written(labels, passage.text)}
            for author, labels in opinions_for(self.project, self.user, passage)
        ]
        return self.show({"passage": passage, "opinions": opinions})


class Flags(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = FlagShape
    filterset_class = Filters

    def get(self, request: Request) -> Response:
        """List the annotators' comments that nobody has resolved."""
        return self.page(open_flags(self.project).select_related("passage__document"))


class ResolveFlag(ProjectEndpoint):
    reads = Role.REVIEWER

    @extend_schema(request=Resolution, responses={204: None})
    def post(self, request: Request, flag_id: int) -> Response:
        """Resolve a comment."""
        flag = access_flag(self.project, flag_id)
        adjudication.resolve_flag(self.project, self.user, flag, **self.read(Resolution))
        return Response(status=204)
