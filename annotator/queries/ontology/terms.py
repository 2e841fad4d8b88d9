from datetime import datetime

from django.http import Http404

from annotator.models import Project
from ontology import editing
from ontology.models import Term
from ontology.spec import Kind, OntologySpec


def document_of(project: Project) -> OntologySpec:
    spec = editing.spec_of(project.catalogue)
    return editing.with_guidelines(spec, project.ontology.guidelines, project.language)


def access_term(project: Project, kind: Kind, term_id: int) -> Term:
    catalogue = project.catalogue
    term = (catalogue.relations if kind == "relations" else catalogue.types).by_id.get(term_id)
    if term is None or term.status == Term.Status.REMOVED:
        raise Http404
    return term


def narrowed_since(project: Project, moment: datetime) -> bool:
    edits = project.changes.filter(action="edit_ontology", created_at__gt=moment)
    return edits.filter(detail__narrows=True).exists()
