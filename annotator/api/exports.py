from django.http import Http404, HttpResponseBase
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions import exports
from annotator.actions.base import ConflictError
from annotator.api.base import ProjectEndpoint
from annotator.api.facts import Narrowing, choice_of
from annotator.api.jobs import JobShape
from annotator.views.base import download


class ExportOptions(Narrowing):
    prune = serializers.BooleanField(
        default=False, help_text="For `cypher`: also delete what has left the graph."
    )


class Export(ProjectEndpoint):
    @extend_schema(
        parameters=[
            OpenApiParameter("name", str, "path", enum=list(exports.FORMATS)),
            ExportOptions,
        ],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, name: str) -> HttpResponseBase:
        """Download the graph, or the labelled text.

        Each export is logged. Only the graph can be narrowed. `distant` has to be prepared first.
        """
        if name not in exports.FORMATS:
            raise Http404
        project, kind, fields = self.project, exports.FORMATS[name], self.parameters(ExportOptions)
        choice = choice_of(self, fields)
        if name == "distant" and choice.is_everything and not fields["prune"]:
            content = exports.prepared_download(project, self.user)
        else:
            content = exports.export(project, self.user, name, choice, fields["prune"])
        if content is None:
            raise ConflictError(_("The download has to be prepared first."))
        return download(content, kind.content_type, f"{project.slug}.{kind.suffix}")


class PrepareDistant(ProjectEndpoint):
    @extend_schema(request=None, responses={202: JobShape})
    def post(self, request: Request) -> Response:
        """Start the job that prepares the export `distant`."""
        return self.show(exports.request_download(self.project, self.user), 202, JobShape)
