from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotator.actions.graph import rulings
from annotator.models import Evidence, Fact, Member, Project, Role
from annotator.queries.graph import facts as queries
from annotator.queries.graph.lens import Lens
from annotator.views.base import back, page, page_of, project_view
from annotator.views.graph.looking import Addresses, entities_in, filters, lens_of, typed
from annotator.views.quotes import highlighted, quoted


@project_view(Role.REVIEWER)
def facts(request: HttpRequest, member: Member) -> HttpResponse:
    lens, text = lens_of(request, member.project), typed(request, "name")
    entity = next(iter(entities_in(request, member.project, "entity")), None)
    listed = page_of(request, queries.listed_facts(lens, entity, text))
    context = {
        "page": listed,
        "rows": fact_rows(lens, list(listed)),
        "entity": entity,
        "name": text,
    }
    return page(request, member, "graph/facts", **context, **filters(lens))


@project_view(Role.REVIEWER)
def fact(request: HttpRequest, member: Member, fact_id: int) -> HttpResponse:
    found = queries.access_fact(member.project, fact_id)
    listed = page_of(request, queries.evidence_of(found))
    proposers, annotators = (
        queries.proposers(list(listed)),
        queries.agreeing_annotators(list(listed)),
    )
    importers = queries.importers(member.project, list(listed))
    together = defaultdict(list)  # a passage may state the fact more than once
    for row in listed:
        together[(row.passage_id, row.verdict_id) if row.passage_id else row.pk].append(row)
    rows = [
        {
            "evidence": first,
            "quote": _in_their_passage([first, *more]),
            "importer": importers.get(first.document_id),
            "proposals": proposers[first.verdict_id],
            "annotators": annotators[first.passage_id],
        }
        for first, *more in together.values()
    ]
    return page(
        request, member, "graph/fact", page=listed, rows=rows, **terms_of(member.project, found)
    )


@project_view(Role.REVIEWER, "POST")
def retract(request: HttpRequest, member: Member, fact_id: int) -> HttpResponse:
    found = queries.access_fact(member.project, fact_id)
    ruling = rulings.retract(member.project, member.user, found)
    return redirect(Addresses(Lens(member.project)).entity(found.head_id, retracted=ruling.pk))


@project_view(Role.REVIEWER, "POST")
def restore(request: HttpRequest, member: Member, ruling_id: int) -> HttpResponse:
    rulings.restore(member.project, member.user, queries.access_ruling(member.project, ruling_id))
    messages.success(request, _("The retraction is undone."))
    return back(request, member)


def fact_rows(lens: Lens, listed: Sequence[Fact]) -> list[dict[str, Any]]:
    """The context of graph/table.html."""
    return [
        {"evidence": evidence, "quote": quoted(evidence), **terms_of(lens.project, evidence.fact)}
        for evidence in queries.first_evidence(lens.project, listed, lens.choice)
        if evidence.fact
    ]


def terms_of(project: Project, found: Fact) -> dict[str, Any]:
    types, relations = project.catalogue.types.by_id, project.catalogue.relations.by_id
    return {
        "fact": found,
        "head_type": types[found.head.type_id],
        "relation": relations[found.relation_id],
        "tail_type": types[found.tail.type_id],
    }


def _in_their_passage(evidence: Sequence[Evidence]) -> list[tuple[str, bool]]:
    if (passage := evidence[0].passage) is None:
        return []
    spans = [s for e in evidence for s in ((e.head_start, e.head_end), (e.tail_start, e.tail_end))]
    return highlighted(passage.text, spans, (0, len(passage.text)))
