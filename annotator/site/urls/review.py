from django.urls import path

from annotator.views import review

in_project = [
    path("review/", review.review, name="review"),
    path("review/<int:passage_id>/", review.judge, name="judge"),
    path("review/<int:passage_id>/later/", review.later, name="review_later"),
    path("verdicts/<int:verdict_id>/withdraw/", review.withdraw, name="withdraw"),
]
