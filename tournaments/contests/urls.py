from django.urls import path

from tournaments.contests import views
from tournaments.contests.downloads.views import upload

urlpatterns = [
    path("", views.contests, name="contests"),
    path("new/", views.edit, name="contest-new"),
    path("join/<str:invitation>/", views.join, name="contest-join"),
    path("<int:pk>/", views.contest, name="contest"),
    path("<int:pk>/edit/", views.edit, name="contest-edit"),
    path("<int:pk>/download/", upload, name="contest-download"),
    path("<int:pk>/progress/", views.progress, name="contest-progress"),
    path("<int:pk>/grades.csv", views.grades, name="contest-grades"),
    path("entries/<int:pk>/", views.entry, name="entry"),
    path("entries/<int:pk>/progress/", views.entry_progress, name="entry-progress"),
    path("entries/<int:pk>/code.zip", views.code, name="entry-code"),
    path("matches/<int:pk>/", views.match, name="contest-match"),
]
