from django.urls import path

from curriculum.views import curriculum, curves, exchange, home, one_of_each, study_box, verdicts
from players.views import profile

urlpatterns = [
    path("", home.home, name="home"),
    path("players/<name:name>/curriculum/", curriculum.curriculum, name="curriculum"),
    path("players/<name:name>/curriculum/edit/", curriculum.act, name="curriculum-edit"),
    path("players/<name:name>/curriculum/progress/", curriculum.progress, name="curriculum-progress"),
    path("players/<name:name>/curriculum/<int:pk>/counts/", curriculum.counts, name="curriculum-counts"),
    path("players/<name:name>/profile/", profile.tab, name="profile-tab"),
    path("players/<name:name>/export/", exchange.export, name="export"),
    path("players/<name:name>/verify/", verdicts.verify, name="verify"),
    path("players/<name:name>/losing-line/<name:game>/", verdicts.losing_line, name="losing-line"),
    path("verdicts/<int:pk>/progress/", verdicts.progress, name="verdict-progress"),
    path("import/", exchange.import_ai, name="import"),
    path("one-of-each/", one_of_each.page, name="one-of-each"),
    path("study/", study_box.study, name="study"),
    path("curves/", curves.curves, name="curves"),
    path("curves.csv", curves.curves_csv, name="curves-csv"),
]
