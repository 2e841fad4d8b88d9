from django.urls import path

from annotator.views import ontology

_TYPES, _RELATIONS = {"kind": "entity_types"}, {"kind": "relations"}

in_project = [
    path("ontology/", ontology.overview, name="ontology"),
    path("ontology/file/", ontology.file, name="ontology_file"),
    path("ontology/check/<int:job_id>/", ontology.check, name="check_ontology"),
    path("ontology/confirm/", ontology.confirm, name="confirm_ontology"),
    path("ontology/types/new/", ontology.edit, _TYPES, name="new_entity_type"),
    path("ontology/types/<int:term_id>/", ontology.edit, _TYPES, name="entity_type"),
    path(
        "ontology/types/<int:term_id>/change/", ontology.change, _TYPES, name="change_entity_type"
    ),
    path("ontology/relations/new/", ontology.edit, _RELATIONS, name="new_relation"),
    path("ontology/relations/<int:term_id>/", ontology.edit, _RELATIONS, name="relation"),
    path(
        "ontology/relations/<int:term_id>/change/",
        ontology.change,
        _RELATIONS,
        name="change_relation",
    ),
]
