from django.urls import path

from annotator.views.review import facts, history, passages, unreviewed

in_project = [
    path("review/", passages.start, name="review"),
    path("review/<int:passage_id>/", passages.passage, name="review_passage"),
    path("review/<int:passage_id>/keep/", passages.keep, name="keep_review"),
    path("review/<int:passage_id>/ahead/", passages.ahead, name="review_ahead"),
    path("review/<int:passage_id>/back/", passages.back, name="review_back"),
    path("review/facts/", facts.facts, name="review_facts"),
    path("review/facts/after/<int:passage_id>/", facts.ahead, name="fact_ahead"),
    path("review/facts/undo/<int:verdict_id>/", facts.undo, name="undo_verdict"),
    path("review/verdicts/", history.verdicts, name="verdicts"),
    path("review/verdicts/<int:verdict_id>/", history.change_verdict, name="change_verdict"),
    path("review/rulings/", history.rulings, name="rulings"),
    path("review/rulings/<int:ruling_id>/", history.take_back_ruling, name="take_back_ruling"),
    path("review/second-look/", history.second_looks, name="second_looks"),
    path("review/second-look/<int:look_id>/", history.dismiss, name="dismiss_second_look"),
    path("review/unreviewed/", unreviewed.unreviewed, name="unreviewed"),
    path("review/unreviewed/export/", unreviewed.export, name="export_unreviewed"),
]
