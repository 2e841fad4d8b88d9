from django.urls import path

from annotator.views import corpus

in_project = [
    path("documents/", corpus.documents, name="documents"),
    path("documents/<int:document_id>/", corpus.document, name="document"),
    path("documents/<int:document_id>/remove/", corpus.remove_table, name="remove_table"),
]
