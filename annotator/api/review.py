from typing import Any

from django.http import Http404
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions.review import verdicts
from annotator.actions.review.passages import Review, save_review
from annotator.api.base import (
    Filters,
    IdFilter,
    Number,
    ProjectEndpoint,
    Shape,
    TermFilter,
    YesNoFilter,
)
from annotator.api.labels import (
    LabelsShape,
    Text,
    TripleShape,
    read_labels,
    read_triple,
    written,
    written_triple,
)
from annotator.models import ModelKind, Passage, Proposal, Role, Verdict
from annotator.queries.adjudication import standing_labels
from annotator.queries.paging import Listing
from annotator.queries.review import history
from annotator.queries.review.candidates import access_passage, candidates, is_reviewable
from annotator.queries.review.filters import IMPORTED, Wanted
from annotator.queries.review.queue import count_waiting, matching
from annotator.queries.stretches import DEEPEST
from annotator.queries.tallies import tally
from ontology.labels import MAX_ITEMS


class Placed(Shape):
    id = serializers.IntegerField()
    passage = Text()
    triple = serializers.SerializerMethodField()

    @extend_schema_field(TripleShape)
    def get_triple(self, row: Proposal | Verdict) -> dict[str, Any]:
        return written_triple(row.triple(self.context["project"].catalogue), row.passage.text)


class ProposalShape(Placed):
    score = serializers.FloatField()
    version = serializers.IntegerField(
        source="version_id", allow_null=True, help_text="The model's. Null if it was imported."
    )


class VerdictShape(Placed):
    accepted = serializers.BooleanField()
    reviewer = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()


class Queueing(Shape):
    order = serializers.ChoiceField(["likely", "informative"], required=False)
    entity = serializers.CharField(required=False, help_text="A part of a name.")
    document = serializers.CharField(required=False, help_text="A part of a file's name.")
    min_score = serializers.FloatField(source="least", required=False, min_value=0, max_value=1)
    max_score = serializers.FloatField(source="most", required=False, min_value=0, max_value=1)
    model = serializers.ChoiceField([*ModelKind.values, IMPORTED], required=False)
    sample = serializers.BooleanField(required=False, help_text="Only those of the random sample.")


class Judgement(Shape):
    accepted = serializers.BooleanField()


class NewVerdict(Judgement):
    passage = Number()
    triple = TripleShape()


class NewReview(Shape):
    accepted = LabelsShape()
    rejected = serializers.ListField(child=TripleShape(), max_length=MAX_ITEMS, default=list)
    complete = serializers.BooleanField(default=False, help_text="There is no other triple.")
    revision = Number(help_text="The passage's, as you last read it.")


class ReviewShape(NewReview):
    passage = Text()
    waiting = TripleShape(many=True)


class TripleFilters(Filters):
    passage = IdFilter()
    relation = TermFilter("relations")


class VerdictFilters(TripleFilters):
    accepted = YesNoFilter()
    reviewer = filters.CharFilter("reviewer__username", "iexact")
    since = filters.IsoDateTimeFilter("created_at", "gte")


class Proposals(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = ProposalShape
    filterset_class = TripleFilters

    @extend_schema(parameters=[Queueing])
    def get(self, request: Request) -> Response:
        """List the proposals that wait, in the order of the review queue.

        One that is judged leaves the list, so read the first page again and not the second.
        """
        found = matching(self.project, Wanted(**self.parameters(Queueing)))
        found = found.order_by(*found.query.order_by, "id").select_related("passage__document")
        return self.page(
            Listing(found, is_long=count_waiting(self.project) > DEEPEST), Queueing().fields
        )


class Verdicts(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = VerdictShape
    filterset_class = VerdictFilters

    def get(self, request: Request) -> Response:
        """List the verdicts."""
        rows, count = history.verdicts(self.project), tally(self.project, "verdicts").total()
        return self.page(Listing(rows.order_by("id"), self.project.verdicts.all(), count=count))

    @extend_schema(request=NewVerdict, responses={201: VerdictShape})
    def post(self, request: Request) -> Response:
        """Accept or reject a triple in a passage."""
        project, given = self.project, self.read(NewVerdict)
        passage = access_passage(project, given["passage"])
        triple = read_triple(given["triple"], passage.text, project.catalogue)
        return self.show(
            verdicts.judge(project, self.user, passage, triple, given["accepted"]), 201
        )


class OneVerdict(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = VerdictShape

    @extend_schema(request=Judgement)
    def put(self, request: Request, verdict_id: int) -> Response:
        """Change a verdict. The new one has another id."""
        verdict = history.access_verdict(self.project, verdict_id)
        return self.show(
            verdicts.change_verdict(self.project, self.user, verdict, **self.read(Judgement))
        )

    def delete(self, request: Request, verdict_id: int) -> Response:
        """Withdraw a verdict, so that its triple waits again."""
        verdicts.withdraw(self.project, self.user, history.access_verdict(self.project, verdict_id))
        return Response(status=204)


class PassageReview(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = ReviewShape

    def get(self, request: Request, passage_id: int) -> Response:
        """Read all of one passage's verdicts, and what waits there."""
        return self._reviewed(self._reviewable(passage_id))

    @extend_schema(request=NewReview)
    def put(self, request: Request, passage_id: int) -> Response:
        """Give all of one passage's verdicts at once.

        It may correct and add triples. A verdict that it leaves out is withdrawn.
        """
        passage, given = self._reviewable(passage_id), self.read(NewReview)
        within = passage.text, self.project.catalogue
        rejected = frozenset(read_triple(triple, *within) for triple in given["rejected"])
        review = Review(read_labels(given["accepted"], *within), rejected, given["complete"])
        save_review(self.project, self.user, passage, review, given["revision"])
        return self._reviewed(passage)

    def _reviewable(self, passage_id: int) -> Passage:
        passage = access_passage(self.project, passage_id)
        if not is_reviewable(passage):
            raise Http404
        return passage

    def _reviewed(self, passage: Passage) -> Response:
        (accepted, rejected), text = standing_labels(self.project, passage), passage.text
        waiting = (candidate.triple for candidate in candidates(self.project, passage))
        review = {
            "passage": passage,
            "revision": passage.revision,
            "complete": passage.complete,
            "accepted": written(accepted, text),
            "rejected": [written_triple(triple, text) for triple in sorted(rejected)],
            "waiting": [written_triple(triple, text) for triple in waiting],
        }
        return self.show(review)
