from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(
        self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]
    ) -> Any:
        response: HttpResponseRedirect = super().handle_no_permission(request, view_func)
        if "HX-Request" in request.headers:
            # htmx would follow a redirect, and swap the sign-in page over unsaved work.
            response.status_code = 401
        return response
