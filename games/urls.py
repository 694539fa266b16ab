from django.urls import path

from games import views

urlpatterns = [path("games/", views.games, name="games")]
