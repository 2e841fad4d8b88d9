"""Triples and their scores, as the review pages show them."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from annotator.models import ModelVersion, Project
from annotator.queries.review.candidates import Candidate
from annotator.views.quotes import highlighted
from extraction.types import Triple


def spelled(project: Project, text: str, triple: Triple, whole: bool = False) -> dict[str, object]:
    """For review/triple.html. A stored triple may name a type that the ontology has lost since."""
    types, relations = project.catalogue.types, project.catalogue.relations
    head, relation, tail = triple
    return {
        "head": head.name_in(text),
        "head_type": types.find(head.type) or {"label": head.type},
        "relation": relations.find(relation) or {"label": relation, "symmetric": False},
        "tail": tail.name_in(text),
        "tail_type": types.find(tail.type) or {"label": tail.type},
        "pieces": highlighted(text, [head[:2], tail[:2]], (0, len(text)) if whole else None),
    }


def versions_by_id(project: Project) -> dict[int, ModelVersion]:
    light = project.versions.only("project", "kind", "number", "calibration")
    return {version.pk: version for version in light}


def scores(candidate: Candidate, versions: Mapping[int, ModelVersion]) -> str:
    return " · ".join(
        score_of(versions.get(proposal.version_id or 0), proposal.score)
        for proposal in candidate.proposals
    )


def score_of(version: ModelVersion | None, score: float) -> str:
    source = f"{version.get_kind_display()} v{version.number}" if version else _("Imported")
    calibrated = version and version.calibration
    template = (
        _("%(source)s: %(score)s") if calibrated else _("%(source)s: %(score)s (uncalibrated)")
    )
    return template % {"source": source, "score": f"{score:.2f}"}
