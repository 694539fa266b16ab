from django.urls import path

from curriculum.lab import views

urlpatterns = [
    path("lab/", views.lab, name="lab"),
    path("lab/strengths.csv", views.strengths_csv, name="lab-csv"),
    path("lab/<int:pk>/", views.experiment, name="experiment"),
    path("lab/<int:pk>/stop/", views.stop, name="experiment-stop"),
    path("lab/players/<name:name>/", views.player, name="lab-player"),
    path("lab/players/<name:name>/source.c", views.source, name="lab-source"),
    path("lab/players/<name:name>/differences.csv", views.differences_csv, name="lab-differences"),
    path("lab/players/<name:name>/rounds.csv", views.rounds_csv, name="lab-rounds"),
]
