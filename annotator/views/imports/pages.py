from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse, QueryDict, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.actions.base import RefusedError
from annotator.actions.imports import previews, undoing, uploads
from annotator.models import Import, ImportedFile, Job, Member, Role
from annotator.queries import imports as queries
from annotator.views.base import download, from_htmx, page, page_of, page_or_fragment, project_view
from annotator.views.imports.choices import ChoicesForm
from annotator.views.jobs import job_list
from annotator.views.marked_text import marked
from extraction.formats import limits

_MOST_END_WITHIN = timedelta(seconds=5)


@project_view(Role.MANAGER, "GET", "POST")
def imports(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        files, paths = request.FILES.getlist("files"), request.POST.get("paths", "").splitlines()
        # Django keeps only a file's own name, so the page sends a folder's paths beside them.
        paths = paths if len(paths) == len(files) else [file.name or "" for file in files]
        upload = uploads.receive(project, member.user, list(zip(paths, files, strict=True)))
        return redirect("preview", project.slug, upload.pk)
    jobs = job_list(project, [Job.Kind.IMPORT, Job.Kind.REMOVE], 20)
    finished = queries.imports(project).exclude(job__state__in=Job.UNFINISHED)
    listed = Paginator(finished, 10).get_page(request.GET.get("page"))
    # An import speaks for its job, unless the job ended before it began.
    latest = jobs["jobs"][0] if jobs["jobs"] else None
    failed = latest and latest.state == Job.State.FAILED and not latest.imports.exists()
    jobs["jobs"] = [job for job in jobs["jobs"] if job.unfinished or (failed and job is latest)]
    is_fresh = latest and timezone.now() - latest.created_at < _MOST_END_WITHIN
    return page_or_fragment(
        request,
        member,
        "corpus/imports",
        seconds="0.1" if is_fresh else "1",
        page=listed,
        rows=[_summary(imported) for imported in listed],
        waiting=project.uploads.filter(user=member.user).order_by("-id"),
        megabytes=limits.MAX_MEGABYTES,
        most_files=settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        **jobs,
    )


@project_view(Role.MANAGER, "GET", "POST")
def preview(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    """htmx asks again at each change of a choice. The form itself starts the import."""
    project, upload = member.project, queries.access_upload(member, upload_id)
    form = ChoicesForm(project, request.POST)
    options, refusal = form.options(), None
    if request.method == "POST" and not from_htmx(request):
        try:
            if form.errors or form.is_unfinished:
                raise RefusedError(_("Finish your choices first."))
            uploads.start(project, upload, options)
            return redirect("imports", project.slug)
        except RefusedError as error:
            refusal = error
    with upload.file.open("rb") as file:
        found = previews.preview(project, file, upload.name, options)
    if request.method == "GET" and any(file.needs_column for file in found.files):
        form = ChoicesForm(project, QueryDict("" if found.readable else "table=text"))
        form.options()
    form.offer(found.columns)
    types, relations = previews.unknown_labels(project, found.usage)
    pairs = previews.forbidden_pairs(project, found.usage, options)
    return page_or_fragment(
        request,
        member,
        "corpus/preview",
        upload=upload,
        found=found,
        form=form,
        refusal=refusal,
        people=sorted(found.people),
        shown=[
            {**vars(passage), "text": marked(passage.text, passage.labels, project.catalogue)}
            for passage in previews.first_passages(project, found, options)
        ],
        unknown=[
            (_("Entity type"), form.label_rows("type", types)),
            (_("Relation"), form.label_rows("relation", relations)),
        ]
        * bool(types or relations),
        pairs=pairs.most_common(8),
        ready=bool(found.readable) and not form.is_unfinished,
    )


@project_view(Role.MANAGER, "POST")
def discard(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    uploads.discard(member.project, queries.access_upload(member, upload_id))
    return redirect("imports", member.project.slug)


@project_view(Role.MANAGER)
def result(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    imported = queries.access_import(member.project, import_id)
    files = imported.files.order_by(
        Case(When(state=ImportedFile.State.DONE, then=1), default=0), "id"
    )
    return page(
        request,
        member,
        "corpus/import",
        imported=imported,
        files=Paginator(files, 50).get_page(request.GET.get("files")),
        page=page_of(request, queries.left_out(imported)),
        obstacle=undoing.evident_obstacle(imported, member.user),
    )


@project_view(Role.MANAGER)
def report(request: HttpRequest, member: Member, import_id: int) -> StreamingHttpResponse:
    imported = queries.access_import(member.project, import_id)
    return download(queries.report_of(imported), "text/csv", f"left-out-{imported.pk}.csv")


@project_view(Role.MANAGER, "POST")
def undo(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    imported = queries.access_import(member.project, import_id)
    if not undoing.undo(member.project, member.user, imported):
        messages.success(request, _("The import of %s has been undone.") % imported.name)
    return redirect("imports", member.project.slug)


def _summary(imported: Import) -> dict[str, Any]:
    files, states = list(imported.files.all()), ImportedFile.State
    failed = [file for file in files if file.state == states.FAILED]
    stopped = not files or files[-1].state == states.UNFINISHED
    state = states.UNFINISHED if stopped else states.FAILED if failed == files else states.DONE
    return {"imported": imported, "state": state, "failed": failed, "counts": imported.counts}
