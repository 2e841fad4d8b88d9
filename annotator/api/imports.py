from dataclasses import asdict, fields
from typing import Any, BinaryIO, cast

import msgspec
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions.imports import previews, undoing, uploads
from annotator.actions.imports.checks import checked
from annotator.actions.imports.files import ImportOptions, start_import
from annotator.api.base import (
    Filters,
    IdFilter,
    ProjectEndpoint,
    Shape,
    YesNoFilter,
    refuse_unknown,
)
from annotator.api.jobs import JobShape
from annotator.api.labels import LabelsShape, written
from annotator.api.schema import reference_to
from annotator.models import ImportedFile, LeftOut
from annotator.models.imports import Counts
from annotator.queries import imports


@extend_schema_field(reference_to(ImportOptions))
class OptionsField(serializers.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> ImportOptions:
        try:
            given = msgspec.json.decode(
                data if isinstance(data, str) else data.read(2**20), type=dict
            )
            refuse_unknown(given, {field.name for field in fields(ImportOptions)})
            options = msgspec.convert(given, ImportOptions)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise serializers.ValidationError(str(error)) from error
        if b"\\u0000" in msgspec.json.encode(options):
            raise serializers.ValidationError(_("Null characters are not allowed."))
        return options


class NewImport(Shape):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True), min_length=1, help_text="Or one ZIP."
    )
    options = OptionsField(required=False)


class Tally(Shape):
    def get_fields(self) -> dict[str, Any]:
        return {name: serializers.IntegerField() for name in asdict(Counts())}


class FileResult(Shape):
    name = serializers.CharField()
    format = serializers.CharField(allow_blank=True)
    state = serializers.ChoiceField(ImportedFile.State.values)
    message = serializers.CharField()
    document = serializers.IntegerField(source="document_id", allow_null=True)
    counts = Tally()


class ImportShape(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    job = serializers.IntegerField(source="job_id", allow_null=True)
    user = serializers.CharField(allow_null=True)
    undone = serializers.BooleanField()
    created_at = serializers.DateTimeField()
    counts = Tally()
    files = FileResult(many=True)


class Item(Shape):
    id = serializers.IntegerField()
    file = serializers.CharField()
    line = serializers.IntegerField()
    item = serializers.ChoiceField(list(LeftOut.ITEMS))
    about = serializers.CharField(allow_blank=True)
    reason = serializers.CharField()


class PreviewedFile(Shape):
    name = serializers.CharField()
    format = serializers.CharField(allow_blank=True)
    failure = serializers.CharField(allow_blank=True)
    needs_column = serializers.BooleanField()


class PreviewedPassage(Shape):
    file = serializers.CharField()
    line = serializers.IntegerField(source="place.line")
    text = serializers.CharField()
    labels = LabelsShape()


class ForbiddenPair(Shape):
    head_type = serializers.CharField()
    relation = serializers.CharField()
    tail_type = serializers.CharField()
    count = serializers.IntegerField()


class PreviewShape(Shape):
    files = PreviewedFile(many=True)
    more_files = serializers.IntegerField()
    is_partial = serializers.BooleanField(help_text="Whether some records were not looked at.")
    columns = serializers.ListField(child=serializers.CharField(allow_blank=True))
    people = serializers.ListField(child=serializers.CharField())
    passages = PreviewedPassage(many=True, help_text="The first few.")
    unknown_types = serializers.DictField(
        child=serializers.IntegerField(), help_text="With their counts. An empty name is no type."
    )
    unknown_relations = serializers.DictField(child=serializers.IntegerField())
    forbidden_pairs = ForbiddenPair(many=True)
    problems = serializers.IntegerField(help_text="Items that no ontology would let in.")
    examples = serializers.ListField(child=serializers.CharField(), help_text="Of those.")


class ImportFilters(Filters):
    job = IdFilter()
    undone = YesNoFilter()


class Imports(ProjectEndpoint):
    serializer_class = ImportShape
    filterset_class = ImportFilters
    parser_classes = [MultiPartParser]

    def get(self, request: Request) -> Response:
        """List the imports, with each file's result."""
        return self.page(imports.imports(self.project).order_by("id"))

    @extend_schema(request=NewImport, responses={202: JobShape})
    def post(self, request: Request) -> Response:
        """Import files of text, labels or facts.

        The job is done if any file could be read. Each one's result is under `imports/?job=ID`.
        """
        given = self.read(NewImport)
        with uploads.as_one([(file.name, file) for file in given["files"]]) as content:
            job = start_import(
                self.project, self.user, content, given.get("options", ImportOptions())
            )
        return self.show(job, 202, JobShape)


class PreviewImport(ProjectEndpoint):
    serializer_class = PreviewShape
    parser_classes = [MultiPartParser]

    @extend_schema(request=NewImport)
    def post(self, request: Request) -> Response:
        """See what an import would do, judged from the start of its files. Nothing is stored."""
        project, given = self.project, self.read(NewImport)
        options = checked(project, given.get("options", ImportOptions()))
        with uploads.as_one([(file.name, file) for file in given["files"]]) as content:
            found = previews.preview(project, cast(BinaryIO, content), content.name or "", options)
        types, relations = previews.unknown_labels(project, found.usage)
        pairs = previews.forbidden_pairs(project, found.usage, options)
        shown = {
            "people": sorted(found.people),
            "unknown_types": types,
            "unknown_relations": relations,
            "forbidden_pairs": [
                {"head_type": head, "relation": relation, "tail_type": tail, "count": count}
                for (head, relation, tail), count in pairs.most_common()
            ],
            "passages": [
                {**vars(passage), "labels": written(passage.labels, passage.text)}
                for passage in previews.first_passages(project, found, options)
            ],
        }
        return self.show(vars(found) | shown)


class OneImport(ProjectEndpoint):
    serializer_class = ImportShape

    def get(self, request: Request, import_id: int) -> Response:
        """Read an import's result."""
        return self.show(imports.access_import(self.project, import_id))


class LeftOutItems(ProjectEndpoint):
    serializer_class = Item
    filterset_class = Filters

    def get(self, request: Request, import_id: int) -> Response:
        """List the items that an import left out, with file, line and reason."""
        return self.page(imports.left_out(imports.access_import(self.project, import_id)))


class UndoImport(ProjectEndpoint):
    @extend_schema(request=None, responses={202: JobShape, 204: None})
    def post(self, request: Request, import_id: int) -> Response:
        """Undo an import that nobody has worked on. A large one takes a job."""
        job = undoing.undo(self.project, self.user, imports.access_import(self.project, import_id))
        return self.show(job, 202, JobShape) if job else Response(status=204)
