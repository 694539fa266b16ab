from django.urls import path

from games import views

urlpatterns = [
    path("games/", views.games, name="games"),
    path("game-pictures/<slug:digest>.svg", views.picture, name="game-picture"),
]
