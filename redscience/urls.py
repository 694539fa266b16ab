from django.urls import include, path, register_converter

from common.web import NameConverter

register_converter(NameConverter, "name")

urlpatterns = [
    path("", include(f"{app}.urls")) for app in ("curriculum", "curriculum.lab", "tournaments", "players", "games")
]
