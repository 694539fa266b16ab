from csp.decorators import csp_update
from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from redscience.api import ais, comparisons, games, matches, play, players, remote_players, tournaments

_VIEWS = {
    "games/": games.Games,
    "games/<name:name>/": games.OneGame,
    "games/<name:name>/leaderboard/": games.Leaderboard,
    "games/<name:name>/report/": games.GameReport,
    "me/": players.Myself,
    "players/": players.Players,
    "players/<name:name>/": players.OnePlayer,
    "players/<name:name>/curves/": players.PlayerCurves,
    "remote-players/": remote_players.RemotePlayers,
    "remote-players/<name:name>/": remote_players.OneRemotePlayer,
    "remote-players/<name:name>/turns/": remote_players.RemoteTurns,
    "remote-players/<name:name>/answers/": remote_players.RemoteAnswers,
    "analysis/": players.Analyse,
    "ais/": ais.Ais,
    "ais/<name:name>/": ais.OneAi,
    "ais/<name:name>/lessons/": ais.Lessons,
    "ais/<name:name>/lessons/<int:id>/": ais.OneLesson,
    "ais/<name:name>/study/": ais.Study,
    "ais/<name:name>/train/": ais.Train,
    "ais/<name:name>/forks/": ais.Forks,
    "ais/<name:name>/export/": ais.Export,
    "imports/": ais.Imports,
    "tournaments/": tournaments.Tournaments,
    "tournaments/<int:id>/": tournaments.OneTournament,
    "tournaments/<int:id>/start/": tournaments.StartTournament,
    "tournaments/<int:id>/abort/": tournaments.AbortTournament,
    "comparisons/": comparisons.Comparisons,
    "comparisons/<int:id>/": comparisons.OneComparison,
    "comparisons/<int:id>/stop/": comparisons.StopComparison,
    "matches/": matches.Matches,
    "matches/<int:id>/": matches.OneMatch,
    "matches/<int:id>/moves/": matches.MatchMoves,
    "play/": play.Begin,
    "play/<uuid:id>/": play.OneLive,
    "play/<uuid:id>/join/": play.Join,
    "play/<uuid:id>/wait/": play.Wait,
    "positions/": play.Positions,
    "play/<uuid:id>/moves/": play.MakeMove,
    "play/<uuid:id>/resign/": play.Resign,
}
_SWAGGER_NEEDS = {"style-src": ["'self'", "'unsafe-inline'"], "img-src": ["'self'", "data:"]}

urlpatterns = [
    path("", csp_update(_SWAGGER_NEEDS)(SpectacularSwaggerSplitView.as_view(url_name="api-schema")), name="api"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
    *(path(route, view.as_view(), name=f"api-{view.__name__}") for route, view in _VIEWS.items()),
]
