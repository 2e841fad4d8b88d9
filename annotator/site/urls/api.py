from django.urls import URLPattern, include, path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.views import APIView

from annotator.api import (
    adjudication,
    annotations,
    corpus,
    entities,
    exports,
    facts,
    imports,
    jobs,
    models,
    ontology,
    projects,
    review,
)
from annotator.views import tokens


def _route(address: str, endpoint: type[APIView], name: str) -> URLPattern:
    return path(f"projects/<slug:slug>/{address}", endpoint.as_view(), name=name)


_endpoints = [
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("projects/", projects.Projects.as_view(), name="projects"),
    _route("", projects.OneProject, "project"),
    _route("status/", projects.Progress, "status"),
    _route("agreement/", projects.Agreement, "agreement"),
    _route("members/", projects.Members, "members"),
    _route("members/<int:member_id>/", projects.OneMember, "member"),
    _route("ontology/", ontology.Ontology, "ontology"),
    _route("imports/", imports.Imports, "imports"),
    _route("imports/preview/", imports.PreviewImport, "preview_import"),
    _route("imports/<int:import_id>/", imports.OneImport, "import"),
    _route("imports/<int:import_id>/left-out/", imports.LeftOutItems, "left_out"),
    _route("imports/<int:import_id>/undo/", imports.UndoImport, "undo_import"),
    _route("documents/", corpus.Documents, "documents"),
    _route("documents/<int:document_id>/", corpus.OneDocument, "document"),
    _route(
        "documents/<int:document_id>/consequences/", corpus.DocumentConsequences, "consequences"
    ),
    _route("passages/", corpus.Passages, "passages"),
    _route("annotations/", annotations.Annotations, "annotations"),
    _route("annotations/claim/", annotations.Claim, "claim"),
    _route("annotations/<int:annotation_id>/", annotations.OneAnnotation, "annotation"),
    _route("annotations/<int:annotation_id>/skip/", annotations.Skip, "skip"),
    _route("annotations/<int:annotation_id>/flag/", annotations.RaiseFlag, "flag"),
    _route("disputes/", adjudication.Disputes, "disputes"),
    _route("passages/<int:passage_id>/adjudication/", adjudication.Adjudication, "adjudication"),
    _route("flags/", adjudication.Flags, "flags"),
    _route("flags/<int:flag_id>/resolve/", adjudication.ResolveFlag, "resolve_flag"),
    _route("proposals/", review.Proposals, "proposals"),
    _route("verdicts/", review.Verdicts, "verdicts"),
    _route("verdicts/<int:verdict_id>/", review.OneVerdict, "verdict"),
    _route("passages/<int:passage_id>/review/", review.PassageReview, "review"),
    _route("models/", models.Versions, "versions"),
    _route("models/train/", models.Train, "train"),
    _route("models/predict/", models.Predict, "predict"),
    _route("models/try/", models.TryText, "try"),
    _route("models/retraining/", models.Retraining, "retraining"),
    _route("models/<int:version_id>/", models.OneVersion, "version"),
    _route("models/<int:version_id>/activate/", models.Activate, "activate"),
    _route("models/<int:version_id>/archive/", models.Archive, "archive"),
    _route("jobs/", jobs.Jobs, "jobs"),
    _route("jobs/<int:job_id>/", jobs.OneJob, "job"),
    _route("jobs/<int:job_id>/cancel/", jobs.CancelJob, "cancel_job"),
    _route("entities/", entities.Entities, "entities"),
    _route("entities/duplicates/", entities.Duplicates, "duplicates"),
    _route("entities/<int:entity_id>/", entities.OneEntity, "entity"),
    _route("entities/<int:entity_id>/rename/", entities.Rename, "rename_entity"),
    _route("entities/<int:entity_id>/aliases/", entities.AddAlias, "add_alias"),
    _route("entities/<int:entity_id>/merge/", entities.Merge, "merge_entity"),
    _route("entities/<int:entity_id>/split/", entities.Split, "split_entity"),
    _route("entities/<int:entity_id>/keep-apart/", entities.KeepApart, "keep_apart"),
    _route("aliases/<int:alias_id>/", entities.OneAlias, "alias"),
    _route("edits/", entities.Edits, "edits"),
    _route("edits/<int:edit_id>/undo/", entities.UndoEdit, "undo_edit"),
    _route("facts/", facts.Facts, "facts"),
    _route("facts/<int:fact_id>/", facts.OneFact, "fact"),
    _route("facts/<int:fact_id>/evidence/", facts.FactEvidence, "evidence"),
    _route("facts/<int:fact_id>/retract/", facts.Retract, "retract"),
    _route("rulings/", facts.Rulings, "rulings"),
    _route("rulings/<int:ruling_id>/", facts.OneRuling, "ruling"),
    _route("exports/distant/prepare/", exports.PrepareDistant, "prepare_distant"),
    _route("exports/<slug:name>/", exports.Export, "export"),
]

site_wide = [
    path("tokens/", tokens.tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke/", tokens.revoke, name="revoke_token"),
    path("api/", tokens.reference, name="api_reference"),
    path("api/", include((_endpoints, "api"))),
]
