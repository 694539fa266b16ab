from django.urls import path

from curriculum.views import curriculum, curves, exchange, one_of_each, proofs, study_box
from players.views import profile

urlpatterns = [
    path("players/<name:name>/curriculum/", curriculum.curriculum, name="curriculum"),
    path("players/<name:name>/curriculum/edit/", curriculum.act, name="curriculum-edit"),
    path("players/<name:name>/curriculum/progress/", curriculum.progress, name="curriculum-progress"),
    path("players/<name:name>/curriculum/<int:pk>/counts/", curriculum.counts, name="curriculum-counts"),
    path("players/<name:name>/profile/", profile.tab, name="profile-tab"),
    path("players/<name:name>/export/", exchange.export, name="export"),
    path("players/<name:name>/verify/", proofs.verify, name="verify"),
    path("players/<name:name>/losing-line/<name:game>/", proofs.losing_line, name="losing-line"),
    path("verdicts/<int:pk>/progress/", proofs.progress, name="proof-progress"),
    path("import/", exchange.import_ai, name="import"),
    path("one-of-each/", one_of_each.page, name="one-of-each"),
    path("study/", study_box.study, name="study"),
    path("curves/", curves.curves, name="curves"),
    path("curves.csv", curves.curves_csv, name="curves-csv"),
]
