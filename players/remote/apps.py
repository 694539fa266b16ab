from django.apps import AppConfig


class RemoteConfig(AppConfig):
    name = "players.remote"

    def ready(self) -> None:
        from players import interface
        from players.remote.kind import RemotePlayer

        interface.KINDS["remote"] = RemotePlayer
