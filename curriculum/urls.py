from django.urls import path

from curriculum.views import comparisons, curriculum, curves, exams, exchange, one_of_each, proofs, study_box, teaching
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
    path("players/<name:name>/exam/", exams.begin, name="exam-begin"),
    path("exams/<int:pk>/", exams.page, name="exam"),
    path("exams/<int:pk>/progress/", exams.progress, name="exam-progress"),
    path("exams/<int:pk>/delete/", exams.delete, name="exam-delete"),
    path("compare/", comparisons.compare, name="compare"),
    path("comparisons/<int:pk>/", comparisons.page, name="comparison"),
    path("comparisons/<int:pk>/progress/", comparisons.progress, name="comparison-progress"),
    path("comparisons/<int:pk>/stop/", comparisons.stop, name="comparison-stop"),
    path("matches/<int:pk>/learned/", teaching.learned, name="match-learned"),
    path("import/", exchange.import_ai, name="import"),
    path("one-of-each/", one_of_each.page, name="one-of-each"),
    path("study/", study_box.study, name="study"),
    path("curves/", curves.curves, name="curves"),
    path("curves.csv", curves.curves_csv, name="curves-csv"),
]
