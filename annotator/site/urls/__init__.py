"""The addresses, one module a subject."""

from django.urls import include, path

from annotator.site.urls import api, corpus, graph, labelling, ontology, projects, review, training

_SUBJECTS = (projects, corpus, ontology, labelling, review, training, graph)
in_project = [route for subject in _SUBJECTS for route in subject.in_project]

urlpatterns = [
    *projects.site_wide,
    *api.site_wide,
    path("p/<slug:slug>/", include(in_project)),
]
