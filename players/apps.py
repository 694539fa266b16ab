from django.apps import AppConfig


class PlayersConfig(AppConfig):
    name = "players"

    def ready(self) -> None:
        from players import interface, kinds
        from players.agents.versions import StoredAgent

        interface.KINDS.update(human=kinds.Person, bot=kinds.BuiltInBot, ai=kinds.Ai, agent=StoredAgent)
