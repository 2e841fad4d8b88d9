"""Mentions and triples, in the shape of the record format."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from annotator.api.base import Number, Shape
from extraction.types import Labels, Mention, Triple
from ontology.catalogue import Catalogue
from ontology.labels import MAX_ITEMS
from ontology.spec import OntologyError


class MentionShape(Shape):
    name = serializers.CharField(
        required=False, trim_whitespace=False, help_text="If it is sent, `pos` must hold just this."
    )
    type = serializers.CharField()
    pos = serializers.ListField(child=Number(), min_length=2, max_length=2)


class TripleShape(Shape):
    h = MentionShape()
    relation = serializers.CharField()
    t = MentionShape()


class LabelsShape(Shape):
    entities = serializers.ListField(child=MentionShape(), max_length=MAX_ITEMS, default=list)
    spo_list = serializers.ListField(child=TripleShape(), max_length=MAX_ITEMS)


class Text(Shape):
    """A passage, without anybody's labels."""

    id = serializers.IntegerField()
    text = serializers.CharField()
    document = serializers.CharField(source="file_name")
    line = serializers.IntegerField()
    heading = serializers.CharField(allow_blank=True)


def written(labels: Labels, text: str) -> dict[str, Any]:
    return {
        "entities": [_written_mention(mention, text) for mention in sorted(labels.mentions)],
        "spo_list": [written_triple(triple, text) for triple in sorted(labels.triples)],
    }


def written_triple(triple: Triple, text: str) -> dict[str, Any]:
    head, tail = (_written_mention(end, text) for end in (triple.head, triple.tail))
    return {"h": head, "relation": triple.relation, "t": tail}


def read_labels(data: dict[str, Any], text: str, catalogue: Catalogue) -> Labels:
    """The action that stores them checks them against the ontology."""
    return Labels.of(
        (read_triple(triple, text, catalogue) for triple in data["spo_list"]),
        (_read_mention(mention, text, catalogue) for mention in data["entities"]),
    )


def read_triple(data: dict[str, Any], text: str, catalogue: Catalogue) -> Triple:
    relation = catalogue.relations.find(data["relation"])
    head, tail = (_read_mention(data[end], text, catalogue) for end in "ht")
    return Triple(head, relation.name if relation else data["relation"], tail)


def _written_mention(mention: Mention, text: str) -> dict[str, Any]:
    return {"name": mention.name_in(text), "type": mention.type, "pos": mention[:2]}


def _read_mention(data: dict[str, Any], text: str, catalogue: Catalogue) -> Mention:
    known, (start, end) = catalogue.types.find(data["type"]), data["pos"]
    if data.get("name", text[start:end]) != text[start:end]:
        message = _("The text at %(start)s–%(end)s is not “%(name)s”. Offsets count code points.")
        raise OntologyError(message % {"start": start, "end": end, "name": data["name"]})
    return Mention(start, end, known.name if known else data["type"])
