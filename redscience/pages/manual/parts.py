"""Which part of the manual the Help link opens, on each page of the site."""

from django.http import HttpRequest

# A page of docs/ and a heading in it, and the routes that it describes. Any other route opens the contents.
ROUTES = {
    "playing": ("home", "play", "playground", "playground-join", "playground-do"),
    "training": ("players", "new-ai", "avatars"),
    "training#1-raise-one-of-each": ("one-of-each",),
    "training#3-try-other-games": ("curriculum", "curriculum-edit", "study"),
    "training#5-fork-it": ("profile", "profile-tab"),
    "training#sharing-and-tidying": ("import",),
    "learning#metrics-and-curves": ("curves",),
    "learning#verifying": ("losing-line",),
    "learning#built-in-bots": ("bot-options",),
    "evaluation#the-exam": ("exam", "exam-begin"),
    "evaluation#compare": ("compare", "comparison"),
    "ratings#tournaments": ("tournaments", "tournament", "tournament-new", "tournament-edit", "set"),
    "ratings#the-record": ("match", "player-matches"),
    "ratings#ratings": ("player", "stats", "game"),
    "ratings#favoritism": ("favoritism", "head-to-head"),
    "review": ("review", "contest-review"),
    "review#for-a-contests-entries": ("entry-mistakes",),
    "records": ("matches-import",),
    "games": ("games",),
    "games#rule-sets": ("game-import",),
    "games#the-game-factory": ("game-new",),
    "writing-a-game#the-editor": ("game-editor",),
    "game-report": ("report",),
    "fowl-play#the-lab": ("lab", "experiment", "lab-player"),
    "writing-an-agent": ("new-agent", "entry"),
    "agents": ("agent",),
    "remote": ("connect", "connection"),
    "contests": ("contests", "contest", "contest-new", "contest-edit", "contest-join", "contest-match"),
    "contests#from-a-download": ("contest-download",),
    "classes": ("people", "person"),
    "running#accounts": ("account", "sign-in", "sign-in-code", "sign-in-link"),
    "running#jobs-health-and-logs": ("jobs",),
    "storage": ("storage",),
    "storage#deleting": ("ai-delete", "game-delete", "tournament-delete"),
}
PARTS = {route: part for part, routes in ROUTES.items() for route in routes}


def context(request: HttpRequest) -> dict[str, str]:
    route = request.resolver_match.url_name if request.resolver_match else None
    return {"manual_part": PARTS.get(route or "", "")}
