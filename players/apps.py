from django.apps import AppConfig


class PlayersConfig(AppConfig):
    name = "players"

    def ready(self) -> None:
        from common import jobs
        from players import interface, kinds
        from players.agents.versions import StoredAgent
        from players.models import CHECK_AGENT

        interface.KINDS.update(human=kinds.Person, bot=kinds.BuiltInBot, ai=kinds.Ai, agent=StoredAgent)
        about = jobs.About("players.AgentVersion", "player__name", "player__owner")
        jobs.KINDS[CHECK_AGENT] = jobs.Kind("players.agents.checking.try_loading", about=about)
