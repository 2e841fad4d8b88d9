from django.urls import path

from annotator.views import exports
from annotator.views.graph import duplicates, explorer, facts, tidying

in_project = [
    path("graph/", explorer.graph, name="graph"),
    path("graph/find/", explorer.find, name="find"),
    path("graph/path/", explorer.path, name="path"),
    path("graph/entities/<int:entity_id>/", explorer.entity, name="entity"),
    path("graph/entities/<int:entity_id>/rename/", tidying.rename, name="rename"),
    path("graph/entities/<int:entity_id>/aliases/", tidying.add_alias, name="add_alias"),
    path("graph/entities/<int:entity_id>/release/", tidying.remove_alias, name="remove_alias"),
    path("graph/entities/<int:entity_id>/merge/", tidying.merge, name="merge"),
    path("graph/entities/<int:entity_id>/split/", tidying.split, name="split"),
    path("graph/duplicates/", duplicates.duplicates, name="duplicates"),
    path("graph/duplicates/compare/", duplicates.compare, name="compare_names"),
    path("graph/catching-up/", tidying.catch_up, name="catching_up"),
    path("graph/edits/", tidying.edits, name="edits"),
    path("graph/edits/<int:edit_id>/undo/", tidying.undo, name="undo_edit"),
    path("graph/facts/", facts.facts, name="facts"),
    path("graph/facts/<int:fact_id>/", facts.fact, name="fact"),
    path("graph/facts/<int:fact_id>/retract/", facts.retract, name="retract"),
    path("graph/retractions/<int:ruling_id>/undo/", facts.restore, name="restore_fact"),
    path("graph/export/", exports.exports, name="exports"),
    path("export/<slug:name>/", exports.export, name="export"),
    path("distant/prepare/", exports.prepare, name="prepare_download"),
]
