from django.urls import path

from annotator.views import distant, training

in_project = [
    path("distant/", distant.distant, name="distant"),
    path("distant/exclude/", distant.exclude, name="exclude_name"),
    path("distant/<int:exclusion_id>/include/", distant.include, name="include_name"),
    path("models/", training.models, name="models"),
    path("models/retrain/", training.retrain, name="retrain"),
    path("models/predict/", training.predict, name="predict"),
    path("models/automatic/", training.automatic, name="automatic_retraining"),
    path("models/try/", training.try_text, name="try_text"),
    path("models/<int:version_id>/", training.version, name="version"),
    path("models/<int:version_id>/download/", training.download, name="download_version"),
    path("models/<int:version_id>/activate/", training.activate, name="activate"),
]
