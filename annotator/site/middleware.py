from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect

from annotator.actions.turns import for_a_person

Handler = Callable[[HttpRequest], HttpResponseBase]


def people_first(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponseBase:
        with for_a_person():
            return get_response(request)

    return handle


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(
        self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]
    ) -> Any:
        response: HttpResponseRedirect = super().handle_no_permission(request, view_func)
        if "HX-Request" in request.headers:
            # htmx would follow a redirect, and swap the sign-in page over unsaved work.
            response.status_code = 401
        return response
