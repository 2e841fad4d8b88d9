from collections.abc import Iterator
from typing import Any, cast

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from annotator.models import Change, Member, Project, Role
from annotator.queries.changes import actions_in, changes_of, is_sealed, people_in
from annotator.views.base import page, page_of, project_view
from annotator.views.changes.wording import action_label, details

_DAY = forms.DateInput({"type": "date"})


class Filters(forms.Form):
    person = forms.ModelChoiceField(
        User.objects.none(), label=_("Who"), required=False, empty_label=_("Anyone")
    )
    action = forms.ChoiceField(label=_("What"), required=False)
    since = forms.DateField(label=_("First day"), required=False, widget=_DAY)
    until = forms.DateField(label=_("Last day"), required=False, widget=_DAY)
    passage = forms.IntegerField(
        label=_("Passage number"), required=False, min_value=1, max_value=2**63 - 1
    )

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data)
        actions = sorted(((a, action_label(a)) for a in actions_in(project)), key=lambda a: a[1])
        cast(Any, self.fields["action"]).choices = [("", _("Anything")), *actions]
        cast(Any, self.fields["person"]).queryset = people_in(project)


@project_view(Role.MANAGER)
def changes(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = Filters(project, request.GET)
    chosen = (
        changes_of(project, **form.cleaned_data)
        if form.is_valid()
        else Change.objects.none().order_by("-id")
    )
    listed = page_of(request, chosen)
    rows = list(_rows(project, list(listed)))
    return page(request, member, "changes/changes", form=form, page=listed, rows=rows)


def _rows(project: Project, changes: list[Change]) -> Iterator[dict[str, object]]:
    for change in changes:
        sealed = is_sealed(change)
        yield {
            "change": change,
            "label": action_label(change.action),
            "sealed": sealed,
            "details": [] if sealed else list(details(project, change)),
        }
