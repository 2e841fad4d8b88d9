"""What the OpenAPI document says beyond what the endpoints declare."""

import re
from typing import Any, cast

import msgspec
from django import forms
from django_filters import rest_framework as filters
from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiFilterExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse

from annotator.actions.imports.options import ImportOptions
from annotator.api.base import YesNoFilter
from annotator.api.errors import Problem
from annotator.api.protocol import Paging
from ontology.spec import OntologySpec

_REFERENCE = "#/components/schemas/{name}"

_ERRORS = {
    "400": "The request is malformed.",
    "401": "There is no valid token.",
    "403": "The role or the token does not allow it.",
    "404": "There is no such thing, or it is not yours to see.",
    "409": "Someone changed it first. Nothing was stored.",
    "415": "The body has another content type.",
    "422": "It is refused. Nothing was stored.",
}


class Bearer(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "annotator.api.access.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer"}


class FilterParameters(OpenApiFilterExtension):  # type: ignore[no-untyped-call]
    """The library's own wants a model, and these filters need none."""

    target_class = filters.DjangoFilterBackend
    priority = 1

    def get_schema_operation_parameters(
        self, auto_schema: AutoSchema, *_: Any, **__: Any
    ) -> list[Any]:
        declared = cast(Any, auto_schema.view).filterset_class.base_filters
        return [
            {
                "name": name,
                "in": "query",
                "schema": _type_of(own),
                "description": own.extra.get("help_text", ""),
            }
            for name, own in declared.items()
        ]


def _type_of(own: filters.Filter) -> dict[str, Any]:
    choice = {"type": "string", "enum": [value for value, _label in own.extra.get("choices", ())]}
    match own:
        case filters.MultipleChoiceFilter():
            return {"type": "array", "items": choice}
        case filters.ChoiceFilter():
            return choice
        case YesNoFilter():
            return {"type": "boolean"}
        case filters.IsoDateTimeFilter():
            return {"type": "string", "format": "date-time"}
        case filters.NumberFilter():
            return {
                "type": "integer" if own.field_class is forms.IntegerField else "number",
                "minimum": 0,
            }
    return {"type": "string"}


class Schema(AutoSchema):
    """An endpoint is filed under its module's name, and is a list if it has filters."""

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2]]

    def get_operation_id(self) -> str:
        words = re.findall("[A-Z][a-z]*", type(self.view).__name__)
        return "_".join((self.method, *words)).lower()

    def get_summary(self) -> str:
        return super().get_description().partition("\n")[0]

    def get_description(self) -> str:  # type: ignore[override]
        rest = super().get_description().partition("\n")[2].strip()
        if role_for := getattr(self.view, "role_for", None):
            rest += f"\n\nRole: {role_for(self.method).name.lower()}."
        return rest.strip()

    def get_override_parameters(self) -> list[Any]:
        return [Paging] if self._is_list_view() else []

    def _is_list_view(self, serializer: Any = None) -> bool:
        return self.method == "GET" and getattr(self.view, "filterset_class", None) is not None

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        bodies = super()._get_response_bodies(direction)
        for code, description in _ERRORS.items():
            if code not in bodies:
                problem = self.resolve_serializer(Problem, direction).ref
                response = OpenApiResponse(problem, description)
                bodies[code] = self._get_response_for_code(response, code)  # type: ignore[no-untyped-call]
        return bodies


def reference_to(shape: type) -> dict[str, str]:
    return {"$ref": _REFERENCE.format(name=shape.__name__)}


def add_shared_shapes(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Those that files and commands have too, and that msgspec reads."""
    shapes = [OntologySpec, ImportOptions]
    result["components"]["schemas"] |= msgspec.json.schema_components(
        shapes, ref_template=_REFERENCE
    )[1]
    return result
