from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from annotator.models import Project


@login_not_required
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        Project.objects.exists()
    except Error:
        return HttpResponse("no database\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")
