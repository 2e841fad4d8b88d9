"""The import page's form. What it asks depends on what the preview has found."""

from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple, get_args

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotator.actions.imports.files import ImportOptions
from annotator.models import Project, Split
from annotator.models.imports import FORMAT_NAMES
from extraction.formats.choices import Format
from ontology.matching import NO_RELATION

_ADD, _LEAVE, _AS = "add", "leave", "as:"
_MOST_LABELS = 200  # of each kind; an ontology holds no more
_PAIR = ("head_column", "head_type", "relation", "tail_column", "tail_type")


class _Pick(forms.CharField):
    """From a list that is known only after the file has been read with what was picked."""

    widget = forms.Select

    def __init__(self, label: Any) -> None:
        super().__init__(label=label, required=False, max_length=300, strip=False)


class LabelRow(NamedTuple):
    name: str  # of its field
    label: str
    uses: int
    chosen: str
    choices: list[tuple[str, Any]]


class ChoicesForm(forms.Form):
    table = forms.ChoiceField(
        label=_("Read tables as"),
        choices={
            "": _("their headers say"),
            "text": _("texts, from one column"),
            "pair": _("facts, from two columns"),
        },
        required=False,
    )
    text_column = _Pick(_("Column with the text"))
    head_column, head_type = _Pick(_("Head column")), _Pick(_("Type of the head"))
    relation = _Pick(_("Relation"))
    tail_column, tail_type = _Pick(_("Tail column")), _Pick(_("Type of the tail"))
    labels = forms.ChoiceField(label=_("Labels in the file are"), required=False)
    split = forms.ChoiceField(
        label=_("Use it for"),
        choices=[("", _("training, with a part kept for scoring")), *Split.choices],
        required=False,
    )
    tags = forms.CharField(
        label=_("Tags"),
        help_text=_("Such as equipment, ship or supplier, with commas between them."),
        required=False,
    )
    format = forms.ChoiceField(
        label=_("Format"),
        choices=[
            ("", _("as recognised")),
            *((name, FORMAT_NAMES[name]) for name in get_args(Format)),
        ],
        required=False,
    )
    extend_ontology = forms.BooleanField(required=False)

    def __init__(self, project: Project, data: QueryDict) -> None:
        super().__init__(data)
        self._project, self._posted = project, data
        names = project.members.order_by("user__username").values_list("user__username", flat=True)
        field: Any = self.fields["labels"]
        field.choices = [
            ("", _("as the file says")),
            ("settled", _("settled answers")),
            ("annotator_per_file", _("the work of the person each file is named for")),
            *((f"{_AS}{name}", _("the work of %s") % name) for name in names),
            ("text_only", _("left out: take the text only")),
        ]

    def options(self) -> ImportOptions:
        self.is_valid()
        chosen: dict[str, Any] = {name: self.cleaned_data.get(name) or "" for name in self.fields}
        labels = chosen["labels"]
        pair: dict[str, Any] = {name: chosen[name] for name in _PAIR}
        options = ImportOptions(
            format=chosen["format"] or None,
            split=chosen["split"] or None,
            tags=[chosen["tags"]],
            text_column=chosen["text_column"] if chosen["table"] == "text" else "",
            annotator=labels.removeprefix(_AS) if labels.startswith(_AS) else "",
            annotator_per_file=labels == "annotator_per_file",
            settled=labels == "settled",
            text_only=labels == "text_only",
            extend_ontology=bool(chosen["extend_ontology"]),
        )
        if chosen["table"] == "pair" and all(pair.values()):
            options = replace(options, **pair)
        for kind, mapped, added in (
            ("type", options.type_map, options.add_types),
            ("relation", options.relation_map, options.add_relations),
        ):
            for name, value in self._posted.dict().items():
                if name.startswith(f"{kind}:") and "\0" not in f"{name}{value}":
                    label = name.removeprefix(f"{kind}:")
                    if value == _ADD:
                        added.append(label)
                    else:
                        mapped[label] = "" if value == _LEAVE else str(value).removeprefix(_AS)
        return options

    @property
    def is_unfinished(self) -> bool:
        """Whether a way to read tables is chosen, and not yet all that it needs."""
        needed = {"text": ("text_column",), "pair": _PAIR}.get(
            self.cleaned_data.get("table", ""), ()
        )
        return not all(self.cleaned_data.get(name) for name in needed)

    def offer(self, columns: list[str]) -> None:
        catalogue = self._project.catalogue
        types = [(term.name, term.label) for term in catalogue.types.active]
        relations = [(t.name, t.label) for t in catalogue.relations.active if not t.negative]
        numbered = _("column %s, with no header row")
        places = [(column, column[:60]) for column in columns]
        places += [(f"#{n}", numbered % n) for n in range(1, min(len(columns), 10) + 1)]
        for name in ("text_column", *_PAIR):
            choices = places if "column" in name else types if "type" in name else relations
            self.fields[name].widget.choices = [("", "—"), *choices]

    def label_rows(self, kind: str, unknown: Counter[str]) -> list[LabelRow]:
        catalogue = self._project.catalogue
        terms: list[Any] = catalogue.types.active if kind == "type" else catalogue.relations.active
        known: list[tuple[str, Any]] = [
            (_AS + term.name, term.label) for term in terms if not getattr(term, "negative", False)
        ]
        if kind == "relation":
            known.append((_AS + NO_RELATION, _("No relation (NA)")))
        rows = []
        for label, count in unknown.most_common(_MOST_LABELS):
            choices = [(_LEAVE, _("Leave out")), *known]
            if label:
                choices.insert(1, (_ADD, _("Add to the ontology")))
            # An empty ontology is there to be filled.
            usual = _ADD if label and not (catalogue.types or catalogue.schema.pairs) else _LEAVE
            name = f"{kind}:{label}"
            rows.append(LabelRow(name, label, count, str(self._posted.get(name, usual)), choices))
        return rows
