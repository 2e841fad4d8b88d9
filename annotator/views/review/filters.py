"""A reviewer's order and filters. They live in the address, so each tab has its own."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from annotator.models import ModelKind, Project
from annotator.queries.review.filters import IMPORTED, Wanted


class FilterForm(forms.Form):
    order = forms.ChoiceField(
        label=_("Order"),
        choices=[
            ("", _("Most likely new facts first")),
            ("informative", _("Most informative for training first")),
        ],
        required=False,
    )
    relation = forms.TypedChoiceField(label=_("Relation"), coerce=int, required=False)
    model = forms.ChoiceField(
        label=_("Proposed by"),
        choices=[("", _("Any")), *ModelKind.choices, (IMPORTED, _("Imported"))],
        required=False,
    )
    entity = forms.CharField(label=_("Part of an entity’s name"), max_length=200, required=False)
    document = forms.CharField(label=_("Part of a document’s name"), max_length=255, required=False)
    least = forms.FloatField(label=_("Lowest score"), min_value=0, max_value=1, required=False)
    most = forms.FloatField(label=_("Highest score"), min_value=0, max_value=1, required=False)
    unfinished = forms.BooleanField(widget=forms.HiddenInput, required=False)
    sample = forms.BooleanField(widget=forms.HiddenInput, required=False)


class Filters:
    """A value that cannot be used is left out, and the form says why."""

    def __init__(self, request: HttpRequest, project: Project) -> None:
        self.form = FilterForm(request.GET, auto_id="filter-%s")
        field: Any = self.form.fields["relation"]
        relations = [(r.pk, r.label) for r in project.catalogue.relations if not r.negative]
        field.choices = [("", _("Any")), *relations]
        self.form.is_valid()
        cleaned = self.form.cleaned_data.items()
        chosen = {name: value for name, value in cleaned if value or (name, value) == ("most", 0)}
        self.wanted = Wanted(**chosen)
        shared = {name: chosen[name] for name in chosen if name not in ("unfinished", "sample")}
        # The second holds what means the same by passage and by fact.
        self.query, self.shared_query = (f"?{urlencode(q)}" if q else "" for q in (chosen, shared))
        self.count = len(shared.keys() - {"order"})
