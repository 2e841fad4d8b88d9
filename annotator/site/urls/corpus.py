from django.urls import path

from annotator.views import corpus
from annotator.views.imports import pages as imports

in_project = [
    path("documents/", corpus.documents, name="documents"),
    path("documents/<int:document_id>/", corpus.document, name="document"),
    path("documents/<int:document_id>/delete/", corpus.delete_document, name="delete_document"),
    path("passages/", corpus.passages, name="passages"),
    path("imports/", imports.imports, name="imports"),
    path("imports/new/<int:upload_id>/", imports.preview, name="preview"),
    path("imports/new/<int:upload_id>/discard/", imports.discard, name="discard_upload"),
    path("imports/<int:import_id>/", imports.result, name="import"),
    path("imports/<int:import_id>/report/", imports.report, name="import_report"),
    path("imports/<int:import_id>/undo/", imports.undo, name="undo_import"),
]
