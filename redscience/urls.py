from django.urls import include, path, register_converter

from common.web import NameConverter
from curriculum.views import storage
from redscience.operations import views

register_converter(NameConverter, "name")

urlpatterns = [
    path("health/", views.health_check, name="health"),
    path("api/v1/", include("redscience.api.urls")),
    path("jobs/", views.job_list, name="jobs"),
    path("storage/", storage.storage, name="storage"),
    path("tournaments/<int:pk>/delete/", storage.delete_tournament, name="tournament-delete"),
    path("players/<name:name>/delete/", storage.delete_ai, name="ai-delete"),
    path("games/<name:name>/delete/", storage.delete_game, name="game-delete"),
    *(path("", include(f"{app}.urls")) for app in ("curriculum", "curriculum.lab", "tournaments", "players", "games")),
]
