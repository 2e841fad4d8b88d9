from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language

from annotator.views import (
    accounts,
    adjudication,
    agreement,
    corpus,
    dashboard,
    graph,
    jobs,
    labelling,
    members,
    projects,
    review,
    training,
)

in_project = [
    path("", dashboard.dashboard, name="dashboard"),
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
    path("review/", review.review, name="review"),
    path("review/<int:passage_id>/", review.judge, name="judge"),
    path("review/<int:passage_id>/later/", review.later, name="review_later"),
    path("verdicts/<int:verdict_id>/withdraw/", review.withdraw, name="withdraw"),
    path("agreement/", agreement.agreement, name="agreement"),
    path("graph/", graph.graph, name="graph"),
    path("export/<slug:name>/", graph.export, name="export"),
    path("documents/", corpus.documents, name="documents"),
    path("documents/<int:document_id>/", corpus.document, name="document"),
    path("models/", training.models, name="models"),
    path("models/retrain/", training.retrain, name="retrain"),
    path("models/predict/", training.predict, name="predict"),
    path("models/<int:version_id>/activate/", training.activate, name="activate"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel, name="cancel_job"),
    path("jobs/<int:job_id>/skipped/", jobs.skipped, name="skipped_items"),
    path("members/", members.members, name="members"),
    path("members/<int:member_id>/remove/", members.remove, name="remove_member"),
    path("settings/", projects.settings, name="settings"),
]

urlpatterns = [
    path("", projects.projects, name="projects"),
    path("new/", projects.new_project, name="new_project"),
    path("p/<slug:slug>/", include(in_project)),
    path("sign-in/", accounts.SignIn.as_view(), name="sign_in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign_out"),
    path("welcome/<token>/", accounts.welcome, name="welcome"),
    path("password/<uidb64>/<token>/", accounts.SetPassword.as_view(), name="set_password"),
    path("language/", login_not_required(set_language), name="set_language"),
]
