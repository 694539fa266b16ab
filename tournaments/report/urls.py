from django.urls import path

from tournaments.report import views

urlpatterns = [
    path("games/<name:name>/report/", views.ask, name="game-report"),
    path("reports/<int:pk>/", views.page, name="report"),
    path("reports/<int:pk>/progress/", views.progress, name="report-progress"),
    path("reports/<int:pk>/tallies.csv", views.csv, name="report-csv"),
]
