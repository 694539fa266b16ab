from django.urls import path

from tournaments.review.views import feedback, routes

urlpatterns = [
    path("matches/<int:pk>/review/", routes.of_match, name="review"),
    path("matches/<int:pk>/review/progress/", routes.match_progress, name="review-progress"),
    path("contests/matches/<int:pk>/review/", routes.of_contest_match, name="contest-review"),
    path("contests/matches/<int:pk>/review/progress/", routes.contest_progress, name="contest-review-progress"),
    path("contests/entries/<int:pk>/mistakes/", feedback.page, name="entry-mistakes"),
    path("contests/entries/<int:pk>/mistakes/progress/", feedback.progress, name="entry-mistakes-progress"),
]
