from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse

from annotator.actions import review as actions
from annotator.actions.base import writing
from annotator.models import Member, Passage, Role
from annotator.queries.corpus import neighbours
from annotator.queries.review import access_own_verdict, access_passage, candidates, other_support
from annotator.views.base import page_or_fragment, project_view, put_off
from annotator.views.editor import passage_state, posted_labels
from annotator.views.quotes import quoted
from extraction.types import Labels, Triple
from ontology.labels import packed_json

_PUT_OFF = "reviews_put_off"


@project_view(Role.REVIEWER)
def review(request: HttpRequest, member: Member) -> HttpResponse:
    request.session.pop(_PUT_OFF, None)
    return _next(request, member)


@project_view(Role.REVIEWER, "POST")
def judge(request: HttpRequest, member: Member, passage_id: int) -> HttpResponse:
    project = member.project
    passage, triples = access_passage(project, passage_id), posted_labels(request, project).triples
    if len(triples) != 1 or request.POST.get("verdict") not in ("accept", "reject"):
        raise BadRequest
    accepted = request.POST["verdict"] == "accept"
    with writing(project):
        verdict = actions.judge(project, member.user, passage, min(triples), accepted)
        judged = _spelled(member, passage, min(triples))
        return _next(request, member, verdict=verdict, judged=judged)


@project_view(Role.REVIEWER, "POST")
def later(request: HttpRequest, member: Member, passage_id: int) -> HttpResponse:
    put_off(request, _PUT_OFF, access_passage(member.project, passage_id).pk)
    return _next(request, member)


@project_view(Role.REVIEWER, "POST")
def withdraw(request: HttpRequest, member: Member, verdict_id: int) -> HttpResponse:
    verdict = access_own_verdict(member.project, member.user, verdict_id)
    actions.withdraw(member.project, member.user, verdict)
    return _next(request, member)


def _next(request: HttpRequest, member: Member, **context: Any) -> HttpResponse:
    project = member.project
    put_off_ids = request.session.get(_PUT_OFF, ())
    passage = actions.take_passage(project, member.user, put_off_ids)
    waiting = candidates(project, passage) if passage else []
    if passage and waiting:
        triple, proposals = waiting[0]
        context |= {
            "passage": passage,
            "around": neighbours(passage),
            "state": passage_state(project, passage, Labels.of([triple])),
            "labels": packed_json(Labels.of([triple]), project.catalogue),
            "claim": _spelled(member, passage, triple),
            "proposals": proposals,
            "elsewhere": [(p.passage, quoted(p)) for p in other_support(project, waiting[0])],
            "following": [_spelled(member, passage, other.triple) for other in waiting[1:]],
        }
    else:
        context |= {"has_model": project.versions.exists(), "put_off": len(put_off_ids)}
    return page_or_fragment(request, member, "review/review", **context)


def _spelled(member: Member, passage: Passage, triple: Triple) -> dict[str, object]:
    catalogue = member.project.catalogue
    return {
        "head": triple.head.name_in(passage.text),
        "head_type": catalogue.types.by_name[triple.head.type],
        "relation": catalogue.relations.by_name[triple.relation],
        "tail": triple.tail.name_in(passage.text),
        "tail_type": catalogue.types.by_name[triple.tail.type],
    }
