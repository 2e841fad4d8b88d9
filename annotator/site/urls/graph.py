from django.urls import path

from annotator.views import graph

in_project = [
    path("graph/", graph.graph, name="graph"),
    path("export/<slug:name>/", graph.export, name="export"),
]
