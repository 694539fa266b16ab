from typing import Any

from django.db import migrations, models


def trust_own_agents(apps: Any, schema_editor: Any) -> None:
    """An agent that was named to a command still runs with no sandbox. A hand-in, which has no player, does not."""
    apps.get_model("players", "AgentVersion").objects.filter(uploaded=False, player__isnull=False).update(trusted=True)


def end_old_links(apps: Any, schema_editor: Any) -> None:
    """Only an account's newest link still works, and only if the account has not signed in since it was made."""
    links = apps.get_model("players", "Token").objects.filter(purpose="link")
    newer = links.filter(account=models.OuterRef("account"), pk__gt=models.OuterRef("pk"))
    links.filter(models.Exists(newer) | models.Q(created__lt=models.F("account__last_login"))).delete()


class Migration(migrations.Migration):
    dependencies = [("players", "0004_learning_from_search_and_play")]

    operations = [
        migrations.AddField("agentlog", "load_problem", models.TextField(blank=True)),
        migrations.AddField("agentversion", "trusted", models.BooleanField(default=False)),
        migrations.RunPython(trust_own_agents),
        migrations.RunPython(end_old_links),
    ]
