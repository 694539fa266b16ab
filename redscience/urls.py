from django.urls import include, path, register_converter

from common.web import NameConverter
from redscience.operations import views

register_converter(NameConverter, "name")

urlpatterns = [
    path("health/", views.health_check, name="health"),
    path("api/v1/", include("redscience.api.urls")),
    path("jobs/", views.job_list, name="jobs"),
    *(path("", include(f"{app}.urls")) for app in ("curriculum", "curriculum.lab", "tournaments", "players", "games")),
]
