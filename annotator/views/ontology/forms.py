"""The form for one type. It reads from, and writes to, the ontology as a document."""

from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from ontology import editing
from ontology.catalogue import Catalogue
from ontology.models import EntityType, RelationType, Term
from ontology.plan import COLOURS
from ontology.spec import (
    KEYS,
    LONGEST_NAME,
    LONGEST_WORDING,
    Kind,
    OntologySpec,
    RelationSpec,
    TermSpec,
    Wording,
    grouped,
)

_PARTS = {"label": _("Shown as"), "definition": _("Definition"), "example": _("Example")}


class Cell(NamedTuple):
    tail: EntityType
    value: str
    ticked: bool


class TermForm(forms.Form):
    kind: Kind = "entity_types"

    revision = forms.UUIDField(widget=forms.HiddenInput)
    name = forms.CharField(
        label=_("Name"),
        max_length=LONGEST_NAME,
        help_text=_("Files and exports use it. Existing work follows a new name."),
    )
    colour = forms.CharField(label=_("Colour"), widget=forms.ColorInput)
    key = forms.ChoiceField(label=_("Key"), required=False)

    def __init__(self, data: QueryDict | None, catalogue: Catalogue, term: Term | None) -> None:
        super().__init__(data)
        self.catalogue, self.term = catalogue, term
        siblings = catalogue.relations if self.kind == "relations" else catalogue.types
        taken = {other.key for other in siblings if other != term}
        keys = [(key, key.upper()) for key in KEYS[self.kind] if key not in taken]
        self.fields["key"].choices = keys if keys and (not term or term.key) else [("", "–"), *keys]  # type: ignore[attr-defined]
        for language, code in (("zh", "zh-hans"), ("en", "en")):
            for part, label in _PARTS.items():
                widget = forms.Textarea({"rows": 2}) if part == "definition" else forms.TextInput()
                widget.attrs["lang"] = code
                longest = LONGEST_NAME if part == "label" else LONGEST_WORDING
                self.fields[f"{part}_{language}"] = forms.CharField(
                    label=label, required=False, max_length=longest, widget=widget
                )
        self.initial = (
            dict(vars(term)) if term else {"colour": COLOURS[len(siblings) % len(COLOURS)]}
        )

    def wordings(self) -> list[tuple[object, list[forms.BoundField]]]:
        titles = {"zh": _("Chinese"), "en": _("English")}
        return [
            (title, [self[f"{part}_{key}"] for part in _PARTS]) for key, title in titles.items()
        ]

    def document(self) -> OntologySpec:
        spec, fields = editing.spec_of(self.catalogue), self._fields()
        if self.term:
            return editing.changing(spec, self.kind, self.term.name, fields)
        shape = RelationSpec if self.kind == "relations" else TermSpec
        return editing.adding(spec, self.kind, shape(**fields))

    def _fields(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {name: data[name] for name in ("name", "colour", "key")} | {
            language: Wording(
                *(data[f"{part}_{language}"].replace("\r\n", "\n") for part in _PARTS)
            )
            for language in ("zh", "en")
        }


class RelationForm(TermForm):
    kind = "relations"

    direction = forms.ChoiceField(
        label=_("Direction"),
        widget=forms.RadioSelect,
        choices=[
            ("directed", _("From head to tail")),
            ("symmetric", _("Symmetric: it holds both ways")),
            ("same_as", _("Same as: two names of one thing, suggested for merging")),
        ],
    )

    def __init__(self, data: QueryDict | None, catalogue: Catalogue, term: Term | None) -> None:
        super().__init__(data, catalogue, term)
        self.initial["direction"] = "directed"
        if isinstance(term, RelationType) and term.symmetric:
            self.initial["direction"] = "same_as" if term.same_as else "symmetric"
        own = [(h, t) for h, r, t in catalogue.all_pair_ids if term and r == term.pk]
        active = {entity_type.pk for entity_type in catalogue.types.active}
        self._out_of_sight = [pair for pair in own if not active.issuperset(pair)]
        self._ticked = {f"{head}-{tail}" for head, tail in own}
        if data is not None:  # the page joins them, since Django takes only 1,000 fields
            self._ticked = set(" ".join(data.getlist("pairs")).split())

    def grid(self) -> list[tuple[EntityType, list[Cell]]]:
        def cell(head: EntityType, tail: EntityType) -> Cell:
            value = f"{head.pk}-{tail.pk}"
            return Cell(tail, value, value in self._ticked)

        types = self.catalogue.types.active
        return [(head, [cell(head, tail) for tail in types]) for head in types]

    def _fields(self) -> dict[str, Any]:
        direction, types = self.cleaned_data["direction"], self.catalogue.types.by_id
        pairs = [
            (head.name, cell.tail.name) for head, row in self.grid() for cell in row if cell.ticked
        ]
        pairs += [(types[head].name, types[tail].name) for head, tail in self._out_of_sight]
        return super()._fields() | {
            "symmetric": direction != "directed",
            "same_as": direction == "same_as",
            "pairs": grouped(pairs),
        }
