from typing import Any, ClassVar

from django.utils.translation import get_language
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.request import Request
from rest_framework.response import Response


class OpenAPIDocument(SpectacularJSONAPIView):
    """It changes only with the program, and takes a while to write."""

    schema = None
    _written: ClassVar[dict[str, Any]] = {}  # by language

    def get(self, request: Request, *arguments: Any, **named: Any) -> Response:
        if (language := get_language()) not in self._written:
            generator: Any = self.generator_class()
            self._written[language] = generator.get_schema(None, public=True)
        return Response(self._written[language])
