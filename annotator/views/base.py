"""What the project pages share: who is asking, how to reply, and how a refusal is shown."""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, Concatenate, ParamSpec, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods

from annotator.actions.base import ConflictError, RefusedError, refusing
from annotator.models import Member, Role
from annotator.queries.paging import Listing, Rows
from annotator.queries.projects import access_project
from annotator.queries.stretches import Stretch, stretch_of_long
from annotator.views.paging import Numbered, numbered, place_in

Arguments = ParamSpec("Arguments")
MemberView = Callable[Concatenate[HttpRequest, Member, Arguments], HttpResponseBase]
View = Callable[..., HttpResponseBase]

_MOST_PUT_OFF = 200


def project_view(role: Role, *methods: str) -> Callable[[MemberView[...]], View]:
    """The view gets the membership in place of the slug. GET only, unless methods are named."""

    def decorate(view: MemberView[...]) -> View:
        @require_http_methods(methods or ("GET",))
        @wraps(view)
        def authorised(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            member = access_project(signed_in(request), slug, role)
            try:
                with refusing():
                    response = view(request, member, **arguments)
            except RefusedError as error:
                response = _refusal(request, member, error)
            # The Back button must not bring up an editor with labels that are out of date.
            add_never_cache_headers(response)
            return response

        return authorised

    return decorate


def signed_in(request: HttpRequest) -> User:
    return cast(User, request.user)  # the middleware has turned everyone else away


def from_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def page(
    request: HttpRequest, member: Member, template: str, code: int = 200, /, **context: Any
) -> HttpResponse:
    context = {"member": member, "project": member.project, **context}
    return render(request, f"{template}.html", context, status=code)


def page_or_fragment(
    request: HttpRequest, member: Member, template: str, /, **context: Any
) -> HttpResponse:
    """htmx gets `<template>_work.html`, the part of the page that changes."""
    return page(request, member, template + "_work" * from_htmx(request), **context)


def download(content: Iterator[bytes], content_type: str, name: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    charset = "" if content_type == "application/zip" else "; charset=utf-8"
    return StreamingHttpResponse(content, content_type + charset, headers=headers)


def page_of(
    request: HttpRequest, rows: Rows | Listing, scope: Rows | None = None, size: int = 50
) -> Numbered | Stretch:
    """For parts/pages.html. With a scope, put the list in `<div id="listed">`."""
    listing = rows if isinstance(rows, Listing) else Listing(rows, scope)
    if short := listing.if_short():
        return numbered(request, short.rows, size, short.count)
    return stretch_of_long(listing, place_in(request, listing), size)


def posted_number(request: HttpRequest, name: str) -> int:
    try:
        return int(
            forms.IntegerField(min_value=0, max_value=2**63 - 1).clean(request.POST.get(name))
        )
    except ValidationError as error:
        raise BadRequest(name) from error


def put_off(request: HttpRequest, queue: str, passage_id: int) -> None:
    request.session[queue] = [*request.session.get(queue, []), passage_id][-_MOST_PUT_OFF:]


def back(request: HttpRequest, member: Member) -> HttpResponse:
    referrer = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(referrer, {request.get_host()}):
        return redirect(referrer)
    return redirect("dashboard", member.project.slug)


def _refusal(request: HttpRequest, member: Member, error: RefusedError) -> HttpResponse:
    if not from_htmx(request):
        messages.error(request, str(error))
        return back(request, member)
    conflict = error if isinstance(error, ConflictError) else None
    return page(
        request, member, "refusal", 409 if conflict else 422, error=error, conflict=conflict
    )
