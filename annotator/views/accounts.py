from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from annotator.actions import accounts as actions
from annotator.actions.base import RefusedError
from annotator.queries.accounts import (
    LOOPBACK,
    access_accounts,
    first_account_link,
    invitable,
    password_link,
    site_address,
)
from annotator.queries.projects import visible_projects
from annotator.views.base import signed_in

_BY_PASSWORD = settings.AUTHENTICATION_BACKENDS[-1]
_PASSWORD_HELP = _("At least 8 characters, and not a common one.")


class _Brief(forms.BaseForm):
    """In place of Django's help, which tells people that a Chinese name is not allowed."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for name, field in self.fields.items():
            field.help_text = _PASSWORD_HELP if name.endswith("password1") else ""


class WelcomeForm(_Brief, UserCreationForm):  # type: ignore[type-arg]
    pass


class NewPasswordForm(_Brief, SetPasswordForm):  # type: ignore[type-arg]
    pass


class ChangePasswordForm(_Brief, PasswordChangeForm):
    pass


def _landing(user: User) -> str:
    """Someone with one project has nothing to choose."""
    slugs = list(visible_projects(user).values_list("slug", flat=True)[:2])
    return reverse("dashboard", args=slugs) if len(slugs) == 1 else reverse("projects")


class SignIn(auth.LoginView):
    template_name = "accounts/sign_in.html"
    extra_context = {"has_accounts": User.objects.exists}

    def get_default_redirect_url(self) -> str:
        return _landing(signed_in(self.request))


class SetPassword(auth.PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    post_reset_login = True
    post_reset_login_backend = _BY_PASSWORD
    form_class = NewPasswordForm

    def get_success_url(self) -> str:
        return _landing(signed_in(self.request))


class ChangePassword(SuccessMessageMixin, auth.PasswordChangeView):  # type: ignore[type-arg]
    template_name = "accounts/change_password.html"
    form_class = ChangePasswordForm
    success_url = reverse_lazy("projects")
    success_message = _("Your password has been changed, and your other browsers signed out.")


@login_not_required
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    expected = first_account_link()
    if expected is None or not constant_time_compare(request.path, expected):
        raise Http404
    form = WelcomeForm(request.POST or None)
    if form.is_valid():
        try:
            user = actions.create_first_account(
                form.cleaned_data["username"], form.cleaned_data["password1"]
            )
        except RefusedError as error:
            form.add_error(None, str(error))
        else:
            login(request, user, _BY_PASSWORD)
            return redirect("new_project")
    return render(request, "accounts/welcome.html", {"form": form})


@require_GET
@never_cache
def accounts(request: HttpRequest) -> HttpResponse:
    everyone = access_accounts(signed_in(request)).prefetch_related("memberships__project")
    links = invitations(request)
    rows = [(account, links.get(account.pk)) for account in everyone]
    return render(request, "accounts/accounts.html", {"rows": rows})


@require_POST
def change_account(request: HttpRequest, user_id: int) -> HttpResponse:
    administrator = signed_in(request)
    account = get_object_or_404(access_accounts(administrator), pk=user_id)
    message = _("Saved.")
    try:
        match request.POST.get("change"):
            case "reset":
                actions.reset_password(administrator, account)
                message = _("The old password no longer works. Pass on the link below.")
            case "enable" | "disable" as change:
                actions.switch_account(administrator, account, on=change == "enable")
            case "promote" | "demote" as change:
                actions.set_administrator(administrator, account, on=change == "promote")
            case _:
                raise BadRequest("change")
    except RefusedError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, message)
    return redirect("accounts")


def invitations(request: HttpRequest) -> dict[int, str]:
    """The links for choosing a password that this person may have, by account."""
    address = request.build_absolute_uri("/").removesuffix("/")
    # Someone at the server itself has an address for it that is no use to a colleague.
    if urlsplit(address).hostname in LOOPBACK and urlsplit(site_address()).hostname not in LOOPBACK:
        address = site_address()
    return {user.pk: address + password_link(user) for user in invitable(signed_in(request))}
