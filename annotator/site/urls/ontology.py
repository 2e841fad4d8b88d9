from django.urls import path

from annotator.views.ontology import pages

_TYPES, _RELATIONS = {"kind": "entity_types"}, {"kind": "relations"}

in_project = [
    path("ontology/", pages.overview, name="ontology"),
    path("ontology/file/", pages.file, name="ontology_file"),
    path("ontology/check/<int:job_id>/", pages.check, name="check_ontology"),
    path("ontology/confirm/", pages.confirm, name="confirm_ontology"),
    path("ontology/types/new/", pages.edit, _TYPES, name="new_entity_type"),
    path("ontology/types/<int:term_id>/", pages.edit, _TYPES, name="entity_type"),
    path("ontology/types/<int:term_id>/change/", pages.change, _TYPES, name="change_entity_type"),
    path("ontology/relations/new/", pages.edit, _RELATIONS, name="new_relation"),
    path("ontology/relations/<int:term_id>/", pages.edit, _RELATIONS, name="relation"),
    path(
        "ontology/relations/<int:term_id>/change/",
        pages.change,
        _RELATIONS,
        name="change_relation",
    ),
]
