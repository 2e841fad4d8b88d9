from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from annotator.actions.tokens import create_token, revoke_token
from annotator.queries.tokens import access_token, tokens_of
from annotator.views.base import signed_in


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What it is for"), max_length=100)
    days = forms.TypedChoiceField(
        label=_("Expires"),
        choices=[
            (30, _("In 30 days")),
            (90, _("In 90 days")),
            (365, _("In a year")),
            (0, _("Never")),
        ],
        coerce=int,
        initial=90,
    )
    read_only = forms.BooleanField(label=_("Read only"), required=False)


@never_cache
@require_http_methods(["GET", "POST"])
def tokens(request: HttpRequest) -> HttpResponse:
    user, form, secret = signed_in(request), TokenForm(request.POST or None), ""
    if form.is_valid():
        # No redirect: the secret would have to wait in a cookie or in the session.
        secret, form = create_token(user, **form.cleaned_data), TokenForm()
    context = {"form": form, "secret": secret, "tokens": tokens_of(user)}
    return render(request, "api/tokens.html", context)


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    token = access_token(signed_in(request), token_id)
    revoke_token(token)
    messages.success(request, _("“%s” no longer works.") % token.name)
    return redirect("tokens")


@require_GET
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html")
