"""Every error is JSON with a `detail` that says why."""

from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.core.exceptions import ValidationError as InvalidError
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotator.actions.base import ConflictError, RefusedError
from ontology.spec import OntologyError


class Problem(serializers.Serializer[Any]):
    detail = serializers.CharField()
    invalid = serializers.JSONField(required=False, help_text="With 400: what is wrong, by field.")
    revision = serializers.IntegerField(
        required=False, help_text="With 409: send this one to overwrite knowingly."
    )


def reply(error: Exception, context: dict[str, Any]) -> Response | None:
    match error:
        case ConflictError(revision=int(revision)):
            return Response({"detail": str(error), "revision": revision}, 409)
        case ConflictError():
            return Response({"detail": str(error)}, 409)
        case RefusedError() | OntologyError():
            return Response({"detail": str(error)}, 422)
        case InvalidError():
            return Response({"detail": " ".join(error.messages)}, 422)
        case ValidationError():
            return Response(
                {"detail": _("The request is not valid."), "invalid": error.detail}, 400
            )
        case SuspiciousOperation():  # too many fields or files
            return Response({"detail": str(error)}, 400)
        case Http404():
            error = NotFound()  # Django's own wording names tables
    return exception_handler(error, context)
