from django.urls import path

from curriculum.views import curriculum, curves, home

urlpatterns = [
    path("", home.home, name="home"),
    path("players/<name:name>/curriculum/", curriculum.curriculum, name="curriculum"),
    path("players/<name:name>/curriculum/edit/", curriculum.act, name="curriculum-edit"),
    path("players/<name:name>/curriculum/progress/", curriculum.progress, name="curriculum-progress"),
    path("curves/", curves.curves, name="curves"),
    path("curves.csv", curves.curves_csv, name="curves-csv"),
]
