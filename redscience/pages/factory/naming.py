"""The last steps of any draft, whichever page it was made on: its report, and saving it under a name."""

from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpRequest

from common.errors import Refusal
from common.web import Form
from games.interface import Rules
from games.models import RuleSet, check_may_make, check_name_is_free, save_rule_set
from players.models import Account
from tournaments.report import reports


class NameForm(Form):
    name = forms.CharField(error_messages={"required": "Give the game a name."})

    def clean(self) -> None:
        with self.blaming("name"):
            if "name" in self.cleaned_data:
                check_name_is_free(self.cleaned_data["name"])

    def save(self, request: HttpRequest, rules: Rules, creator: Account) -> RuleSet | None:
        """None if it is refused; the reason is then beside the name."""
        if self.is_valid():
            with self.blaming("name"):
                game = save_rule_set(self.cleaned_data["name"], rules.family, rules.record(), creator)
                messages.success(request, f"Saved {game}. It can now be played, benchmarked and studied.")
                return game
        return None


def report_address(rules: Rules, designer: Account, name: str) -> str:
    """Ask for a draft's report. Its address carries the name that was typed, to hand back afterwards."""
    return f"{reports.request(rules, designer).get_absolute_url()}?{urlencode({'name': name})}"


def why_no_more_games(account: Account) -> str:
    try:
        check_may_make(account)
    except Refusal as refusal:
        return str(refusal)
    return ""
