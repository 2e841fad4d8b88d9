from typing import Any

import msgspec
from drf_spectacular.utils import OpenApiExample, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions.ontology.revising import UnconfirmedError, preview, request_survey, revise
from annotator.api.base import ProjectEndpoint, Shape
from annotator.api.errors import Problem
from annotator.api.jobs import JobShape
from annotator.api.schema import reference_to
from annotator.models import Role
from annotator.queries.ontology.impact import Impact, UnsurveyedError
from annotator.queries.ontology.terms import document_of
from ontology import spec
from ontology.migration import Effect


@extend_schema_field(reference_to(spec.OntologySpec))
class DocumentField(serializers.JSONField):
    def to_internal_value(self, data: Any) -> Any:
        return spec.convert(data)

    def to_representation(self, value: Any) -> Any:
        return msgspec.to_builtins(value)


class OntologyShape(Shape):
    revision = serializers.UUIDField(
        required=False, help_text="Send it back to overwrite nobody's edit."
    )
    ontology = DocumentField()


class Revision(OntologyShape):
    migrate = serializers.BooleanField(default=False, help_text="Go on even if work is affected.")
    dry_run = serializers.BooleanField(default=False, help_text="Only say what would happen.")


class ImpactShape(Shape):
    edits = serializers.ListField(child=serializers.CharField())
    work = serializers.DictField(
        child=serializers.DictField(child=serializers.IntegerField()),
        help_text="Counts of the work that is `moved`, loses triples (`removed`) or is `retired`, "
        "and of the facts that “same as” takes out or lets in (`refiled`).",
    )
    counted_at = serializers.DateTimeField(allow_null=True, help_text="If by a job.")


class Revised(OntologyShape):
    impact = ImpactShape()
    job = JobShape(allow_null=True, help_text="It carries the work over, if there is much.")


class Unconfirmed(Problem):
    impact = ImpactShape(required=False)


_EXAMPLE = OpenApiExample(
    "A small ontology",
    {
        "dry_run": True,
        "ontology": {
            "entity_types": [{"name": "Tool"}, {"name": "Task"}],
            "relations": [{"name": "Used_for", "pairs": [{"heads": ["Tool"], "tails": ["Task"]}]}],
        },
    },
    request_only=True,
)


class Ontology(ProjectEndpoint):
    reads, writes = Role.ANNOTATOR, Role.MANAGER
    serializer_class = OntologyShape

    def get(self, request: Request) -> Response:
        """Read the ontology, in the shape of its file."""
        return self.show(self._current())

    @extend_schema(
        examples=[_EXAMPLE],
        request=Revision,
        responses={200: Revised, 202: JobShape, 409: Unconfirmed},
    )
    def put(self, request: Request) -> Response:
        """Make the ontology what the document says.

        `formerly` renames and merges types. One that is left out is deleted, or retired if work
        uses it. An edit that affects work is answered with 409 and the counts, unless `migrate`.
        After 202 nothing is saved: a job counts the work. When it is done, send the same again.
        """
        fields = self.read(Revision)
        wanted, revision = fields["ontology"], fields.get("revision")
        try:
            if fields["dry_run"]:
                impact, job = preview(self.project, wanted, revision), None
            else:
                impact, job = revise(
                    self.project, self.user, wanted, revision, confirmed=fields["migrate"]
                )
        except UnsurveyedError as error:
            survey = request_survey(self.project, self.user, wanted, error.migration)
            return self.show(survey, 202, JobShape)
        except UnconfirmedError as error:
            return self.show({"detail": error, "impact": _told(error.impact)}, 409, Unconfirmed)
        return self.show(self._current() | {"impact": _told(impact), "job": job}, 200, Revised)

    def _current(self) -> dict[str, Any]:
        return {"revision": self.project.ontology.revision, "ontology": document_of(self.project)}


def _told(impact: Impact) -> dict[str, Any]:
    effects: list[Effect] = ["moved", "removed", "retired", "refiled"]
    work = {effect: impact.counts(effect) for effect in effects}
    return {"edits": impact.edits, "work": work, "counted_at": impact.survey.made_at}
