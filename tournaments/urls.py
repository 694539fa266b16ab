from django.urls import include, path

from tournaments.playground.views import actions, new_match
from tournaments.views import editor, favoritism, imports, leaderboard, matches, stats, tournament

urlpatterns = [
    path("players/<name:name>/stats/", stats.stats, name="stats"),
    path("players/<name:name>/stats.csv", stats.csv, name="stats-csv"),
    path("players/<name:name>/matches/", matches.of_player, name="player-matches"),
    path("players/<name:name>/favoritism/", favoritism.favoritism, name="favoritism"),
    path("players/<name:name>/favoritism.csv", favoritism.csv, name="favoritism-csv"),
    path("players/<name:name>/social/", favoritism.social, name="social"),
    path("games/<name:name>/standings.csv", leaderboard.standings_csv, name="standings-csv"),
    path("games/<name:name>/moves.csv", leaderboard.moves_csv, name="moves-csv"),
    path("games/<name:name>/", leaderboard.game, name="game"),
    path("games/<name:name>/benchmark/", leaderboard.benchmark, name="benchmark"),
    path("games/<name:name>/bots-play/", leaderboard.bots_play, name="bots-play"),
    path("tournaments/", tournament.tournaments, name="tournaments"),
    path("tournaments/<int:pk>/", tournament.tournament, name="tournament"),
    path("tournaments/<int:pk>/progress/", tournament.progress, name="tournament-progress"),
    path("tournaments/<int:pk>/matches.csv", tournament.matches_csv, name="tournament-matches-csv"),
    path("tournaments/<int:pk>/moves.csv", tournament.moves_csv, name="tournament-moves-csv"),
    path("tournaments/<int:pk>/do/", tournament.act, name="tournament-do"),
    path("tournaments/<int:pk>/edit/", editor.edit, name="tournament-edit"),
    path("tournaments/new/", editor.edit, name="tournament-new"),
    path("tournaments/import/", imports.upload, name="matches-import"),
    path("contests/", include("tournaments.contests.urls")),
    path("sets/<int:pk>/", matches.of_set, name="set"),
    path("head-to-head/<int:pk>/", matches.head_to_head, name="head-to-head"),
    path("matches/<int:pk>/", matches.replay, name="match"),
    path("play/", new_match.new_match, name="play"),
    path("play/<uuid:pk>/", actions.playground, name="playground"),
    path("play/<uuid:pk>/news/", actions.news, name="playground-news"),
    path("play/<uuid:pk>/join/", actions.join, name="playground-join"),
    path("play/<uuid:pk>/<slug:action>/", actions.act, name="playground-do"),
]
