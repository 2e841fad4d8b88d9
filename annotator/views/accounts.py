from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.crypto import constant_time_compare

from annotator.actions.accounts import create_first_account
from annotator.actions.base import RefusedError
from annotator.queries.accounts import first_account_link

_BY_PASSWORD = "django.contrib.auth.backends.ModelBackend"


class SignIn(auth.LoginView):
    template_name = "accounts/sign_in.html"
    extra_context = {"has_accounts": User.objects.exists}


class SetPassword(auth.PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    post_reset_login = True
    post_reset_login_backend = _BY_PASSWORD
    success_url = reverse_lazy("projects")


@login_not_required
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    expected = first_account_link()
    if expected is None or not constant_time_compare(request.path, expected):
        raise Http404
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if form.is_valid():
        try:
            user = create_first_account(
                form.cleaned_data["username"], form.cleaned_data["password1"]
            )
        except RefusedError as error:
            form.add_error(None, str(error))
        else:
            login(request, user, _BY_PASSWORD)
            return redirect("new_project")
    return render(request, "accounts/welcome.html", {"form": form})
