from django import forms
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotator.actions.review import unreviewed as actions
from annotator.models import Member, Role
from annotator.queries.review.unreviewed import estimate
from annotator.views.base import download, page, project_view


class SampleForm(forms.Form):
    least = forms.FloatField(label=_("Lowest score"), min_value=0, max_value=1)


@project_view(Role.MANAGER, "GET", "POST")
def unreviewed(request: HttpRequest, member: Member) -> HttpResponse:
    project, found = member.project, estimate(member.project)
    form = SampleForm(request.POST or None, initial={"least": found.sample.least if found else 0.8})
    if form.is_valid():
        actions.draw_sample(project, member.user, form.cleaned_data["least"])
        return redirect("unreviewed", project.slug)
    size = actions.SAMPLE_SIZE
    return page(request, member, "review/unreviewed", form=form, estimate=found, size=size)


@project_view(Role.MANAGER)
def export(request: HttpRequest, member: Member) -> StreamingHttpResponse:
    content = actions.export_unreviewed(member.project, member.user)
    return download(content, "text/csv", f"{member.project.slug}-UNREVIEWED-proposals.csv")
