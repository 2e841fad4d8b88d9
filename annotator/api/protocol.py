"""How bodies are read, and how lists are paged."""

from collections.abc import Mapping
from typing import IO, Any

import msgspec
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import BasePagination
from rest_framework.parsers import BaseParser

from annotator.queries.stretches import DEEPEST, END

MAX_MEGABYTES = 4
LARGEST = 2**63 - 1


class BoundedJSONParser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        body = stream.read(MAX_MEGABYTES * 2**20 + 1)
        if len(body) > MAX_MEGABYTES * 2**20:
            raise ParseError(_("A JSON body is at most %s MB.") % MAX_MEGABYTES)
        try:
            return msgspec.json.decode(body)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise ParseError(str(error)) from error


class Paging(serializers.Serializer[Any]):
    page_size = serializers.IntegerField(min_value=1, max_value=1000, default=100)
    after = serializers.IntegerField(
        min_value=0, max_value=LARGEST, required=False, help_text="Only those with a greater id."
    )
    past = serializers.IntegerField(
        min_value=0, max_value=LARGEST, required=False, help_text="Where `next` goes on."
    )
    before = serializers.RegexField(
        rf"^({END}|[0-9]{{1,18}})$",
        required=False,
        help_text=f"The last of those with a lesser id. `{END}` gives the last of all.",
    )
    page = serializers.IntegerField(
        min_value=1, required=False, help_text=f"Reaches the first {DEEPEST:,} rows."
    )


class Pages(BasePagination):
    """Only describes a list's answer, which `Endpoint.page` writes."""

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        address = {"type": ["string", "null"], "format": "uri"}
        count = {"type": ["integer", "null"], "description": "Null if it would take long to count."}
        parts = {"count": count, "next": address, "previous": address, "results": schema}
        return {"type": "object", "required": list(parts), "properties": parts}


class AnyAccepted(DefaultContentNegotiation):
    """An address has one format, and errors are always JSON, whatever `Accept` says."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type
