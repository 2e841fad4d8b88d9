from django.urls import path

from annotator.views import adjudication, agreement, labelling

in_project = [
    path("label/", labelling.start, name="label"),
    path("label/<int:annotation_id>/", labelling.annotation, name="annotation"),
    path("label/<int:annotation_id>/ahead/", labelling.ahead, name="ahead"),
    path("label/<int:annotation_id>/skip/", labelling.skip, name="skip"),
    path("label/<int:annotation_id>/flag/", labelling.flag, name="flag"),
    path("work/", labelling.work, name="work"),
    path("work/<int:annotation_id>/", labelling.outcome, name="outcome"),
    path("adjudicate/", adjudication.start, name="adjudicate"),
    path("adjudicate/<int:passage_id>/", adjudication.dispute, name="dispute"),
    path("adjudicate/<int:passage_id>/later/", adjudication.later, name="dispute_later"),
    path("passages/<int:passage_id>/", adjudication.comparison, name="comparison"),
    path("flags/", adjudication.flags, name="flags"),
    path("flags/<int:flag_id>/", adjudication.resolve_flag, name="resolve_flag"),
    path("agreement/", agreement.agreement, name="agreement"),
]
