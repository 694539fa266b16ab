from django.urls import path

from tournaments.views import leaderboard, new_match, playground, stats, tournament

urlpatterns = [
    path("players/<name:name>/stats/", stats.stats, name="stats"),
    path("games/<name:name>/", leaderboard.game, name="game"),
    path("games/<name:name>/benchmark/", leaderboard.benchmark, name="benchmark"),
    path("tournaments/", tournament.tournaments, name="tournaments"),
    path("tournaments/<int:pk>/", tournament.tournament, name="tournament"),
    path("tournaments/<int:pk>/progress/", tournament.progress, name="tournament-progress"),
    path("tournaments/<int:pk>/start/", tournament.start, name="tournament-start"),
    path("tournaments/<int:pk>/abort/", tournament.abort, name="tournament-abort"),
    path("play/", new_match.new_match, name="play"),
    path("play/<uuid:pk>/", playground.playground, name="playground"),
    path("play/<uuid:pk>/move/", playground.move, name="move"),
    path("play/<uuid:pk>/resign/", playground.resign, name="resign"),
]
