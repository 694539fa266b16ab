"""A remote player's owner, who speaks the protocol through Django's test client."""

from datetime import timedelta

from django.db.models import F
from django.test import Client

from common.models import Job
from players import accounts
from players.remote.models import Connection, RemoteTurn
from tests.helpers import drain

# It remembers its match, and uses each of the generators that an agent is given.
REMEMBERING = """
import random
import numpy as np
from games import Agent

class Remembering(Agent):
    def __init__(self):
        self.total = self.random.randrange(7)

    def choose(self, position, seconds):
        self.total += len(position.history) + random.randrange(7) + int(np.random.randint(7))
        return position.moves[self.total % len(position.moves)]
"""


def api_client(account):
    return Client(headers={"Authorization": f"Bearer {accounts.issue_token(account)}"})


def first_move(turn):
    return turn["moves"][0]


class Owner:
    def __init__(self, account, name):
        self.account, self.name, self.client = account, name, api_client(account)

    def post(self, path, **body):
        return self.client.post(f"/api/v1/{path}", body, "application/json")

    def connect(self, **more):
        return self.post("remote-players/", name=self.name, **more)

    def turns(self):
        return self.client.get(f"/api/v1/remote-players/{self.name}/turns/").json()["turns"]

    def answer(self, *answers):
        return self.post(f"remote-players/{self.name}/answers/", answers=answers).json()["taken"]

    def play(self, choose=first_move):
        """Run the jobs, and answer, until nothing is left to do. Returns the turns of each request."""
        rounds = []
        drain()
        while turns := self.turns():
            rounds.append(turns)
            self.answer(*({"id": turn["id"], "move": choose(turn), "seconds": 0.25} for turn in turns))
            drain()
        return rounds


def pass_time(seconds):
    """With no request from any remote player."""
    gap = timedelta(seconds=seconds)
    Connection.objects.update(seen=F("seen") - gap, given_up=F("given_up") - gap)
    RemoteTurn.objects.update(asked=F("asked") - gap)
    Job.objects.update(asleep_until=F("asleep_until") - gap)
