from django.urls import include, path, register_converter

from common.web import NameConverter
from redscience.operations import views
from redscience.pages import home, storage
from redscience.pages.factory import editor
from redscience.pages.factory import views as factory
from redscience.pages.manual import views as manual

register_converter(NameConverter, "name")

urlpatterns = [
    path("", home.home, name="home"),
    path("new-game/", factory.new_game, name="game-new"),
    path("new-game/python/", editor.page, name="game-editor"),
    path("games/<name:name>/rules.py", editor.file, name="game-file"),
    path("import-game/", factory.import_game, name="game-import"),
    path("games/<name:name>/rules.json", factory.export, name="game-export"),
    path("games/<name:name>/rename/", factory.rename, name="game-rename"),
    path("manual/", manual.contents, name="manual"),
    path("manual/glossary/", manual.glossary, name="glossary"),
    path("manual/<slug:name>/", manual.page, name="manual-page"),
    path("health/", views.health_check, name="health"),
    path("api/v1/", include("redscience.api.urls")),
    path("jobs/", views.job_list, name="jobs"),
    path("storage/", storage.storage, name="storage"),
    path("tournaments/<int:pk>/delete/", storage.delete_tournament, name="tournament-delete"),
    path("players/<name:name>/delete/", storage.delete_ai, name="ai-delete"),
    path("games/<name:name>/delete/", storage.delete_game, name="game-delete"),
    path("", include("tournaments.report.urls")),
    path("", include("tournaments.review.urls")),
    *(path("", include(f"{app}.urls")) for app in ("curriculum", "curriculum.lab", "tournaments", "players", "games")),
]
