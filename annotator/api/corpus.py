from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions import removal
from annotator.actions.base import RefusedError, writing
from annotator.actions.corpus import MOST_TAGS, direct_document, set_tags
from annotator.api.base import Filters, Number, ProjectEndpoint, Shape, term_named
from annotator.api.jobs import JobShape
from annotator.api.labels import LabelsShape, Text, written
from annotator.models import Document, Passage, Split
from annotator.queries import corpus
from annotator.queries.training import settled_labels


class Searching(Shape):
    text = serializers.CharField(required=False, max_length=200, help_text="Words that all occur.")
    state = serializers.ChoiceField(Passage.State.values, required=False)
    split = serializers.ChoiceField(Split.values, required=False)
    type = serializers.CharField(required=False, help_text="In a settled triple.")
    relation = serializers.CharField(required=False, help_text="In a settled triple.")
    tag = serializers.CharField(required=False)


class DocumentShape(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    is_table = serializers.BooleanField()
    tags = serializers.SerializerMethodField()
    first = serializers.BooleanField(source="goes_first")
    people = serializers.SerializerMethodField()
    created_at = serializers.DateTimeField()

    def get_tags(self, document: Document) -> list[str]:
        return sorted(tag.name for tag in document.tags.all())

    def get_people(self, document: Document) -> list[str]:
        return sorted(row.user.username for row in document.assignments.all())


class Directions(Shape):
    tags = serializers.ListField(child=serializers.CharField(), max_length=MOST_TAGS)
    first = serializers.BooleanField(help_text="Label it before the others.")
    people = serializers.ListField(child=serializers.CharField(), help_text="None is everyone.")


class Removal(Shape):
    last_work = Number(default=0, help_text="From `consequences`, if people's work is to go too.")


class Consequences(Shape):
    rows = serializers.IntegerField()
    settled = serializers.IntegerField()
    annotations = serializers.DictField(child=serializers.IntegerField())
    verdicts = serializers.IntegerField()
    facts = serializers.IntegerField(help_text="That nothing else supports.")
    in_hand = serializers.ListField(child=serializers.CharField())
    shared_with = serializers.ListField(child=serializers.CharField())
    last_work = serializers.IntegerField()


class PassageShape(Text):
    state = serializers.ChoiceField(Passage.State.values)
    split = serializers.ChoiceField(Split.values)
    complete = serializers.BooleanField()
    labels = serializers.SerializerMethodField(help_text="Null until it is settled.")

    @extend_schema_field(LabelsShape(allow_null=True))
    def get_labels(self, passage: Passage) -> dict[str, Any] | None:
        labels = self.context["settled"].get(passage.pk)
        return None if labels is None else written(labels, passage.text)


class PassageSearching(Searching):
    document = Number(required=False)


class _Searched(ProjectEndpoint):
    def search(self, given: dict[str, Any]) -> corpus.Search:
        for name, kind in (("type", "types"), ("relation", "relations")):
            if name in given:
                given[name] = term_named(self.project, kind, given[name]).name
        return corpus.Search(**given)


class Documents(_Searched):
    serializer_class = DocumentShape
    filterset_class = Filters

    @extend_schema(parameters=[Searching])
    def get(self, request: Request) -> Response:
        """Find documents by their names or their passages."""
        found = corpus.documents(self.project, self.search(self.parameters(Searching)), "id")
        return self.page(found, Searching().fields)


class OneDocument(ProjectEndpoint):
    serializer_class = DocumentShape

    def get(self, request: Request, document_id: int) -> Response:
        """Read a document's tags, and who labels it."""
        return self.show(corpus.access_document(self.project, document_id))

    @extend_schema(request=Directions)
    def patch(self, request: Request, document_id: int) -> Response:
        """Tag a document, put it first, or give it to chosen members."""
        project, document = self.project, corpus.access_document(self.project, document_id)
        changes = self.read(Directions, partial=True)
        with writing(project):
            wanted = DocumentShape(document).data | changes
            set_tags(project, self.user, document, wanted["tags"])
            if changes.keys() - {"tags"}:
                people = self._members(wanted["people"])
                direct_document(project, self.user, document, first=wanted["first"], people=people)
        return self.show(document)

    @extend_schema(parameters=[Removal], responses={202: JobShape, 204: None})
    def delete(self, request: Request, document_id: int) -> Response:
        """Delete a document, with the facts that only it supports. A large one takes a job."""
        document = corpus.access_document(self.project, document_id)
        seen = self.parameters(Removal)["last_work"]
        job = removal.delete_document(self.project, self.user, document, seen)
        return self.show(job, 202, JobShape) if job else Response(status=204)

    def _members(self, names: list[str]) -> set[User]:
        members = {m.user.username: m.user for m in self.project.members.select_related("user")}
        if strangers := set(names) - members.keys():
            raise RefusedError(_("“%s” is not a member of this project.") % min(strangers))
        return {members[name] for name in names}


class DocumentConsequences(ProjectEndpoint):
    serializer_class = Consequences

    def get(self, request: Request, document_id: int) -> Response:
        """See what would go with a document."""
        return self.show(corpus.consequences(corpus.access_document(self.project, document_id)))


class Passages(_Searched):
    serializer_class = PassageShape
    filterset_class = Filters

    @extend_schema(parameters=[PassageSearching])
    def get(self, request: Request) -> Response:
        """Find passages. Only a settled one shows its labels."""
        given = self.parameters(PassageSearching)
        document = given.pop("document", None)
        found = corpus.passages(self.project, self.search(given), document)
        return self.page(found, PassageSearching().fields)

    def get_serializer(self, *shown: Any, **options: Any) -> Any:
        if shown:  # none while the schema is written
            options["context"] = {"settled": settled_labels(self.project, *shown)}
        return super().get_serializer(*shown, **options)
