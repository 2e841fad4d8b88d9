from django.urls import path

from annotator.views import exports, graph

in_project = [
    path("graph/", graph.graph, name="graph"),
    path("export/<slug:name>/", exports.export, name="export"),
    path("distant/prepare/", exports.prepare, name="prepare_download"),
]
