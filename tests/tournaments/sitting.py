"""Someone at the playground, without a browser."""

import uuid

from django.test import Client

from tournaments.playground.match import PlaygroundMatch


class Sitter:
    def __init__(self, account=None, address=None):
        self.client, self.address = Client(), address
        if account:
            self.client.force_login(account)

    def begin(self, **fields):
        response = self.client.post("/play/", {"game": "Tic-Tac-Toe", "opponent": "Random", "seat": 0} | fields)
        assert response.status_code == 302, response.context["form"].errors
        self.address = response.url
        return self

    @property
    def table(self):
        """As it is stored, with no clock enforced."""
        return PlaygroundMatch(uuid.UUID(self.address.split("/")[2]))

    @property
    def moves(self):
        table = self.table
        return [table.game.engine.move_text(move) for move in table.moves["move"].tolist()]

    def look(self, **query):
        return self.client.get(self.address, query)

    def do(self, action, **fields):
        fields = {"step": self.table.live.step} | fields
        return self.client.post(f"{self.address}{action}/", fields, headers={"HX-Request": "true"}, follow=True)

    def play(self, *moves):
        return [self.do("move", move=move) for move in moves][-1]

    def finish(self):
        while not (table := self.table).live.match_id:
            page = self.play(table.position.moves[0])
        return page


def said(page):
    return " ".join(map(str, page.context["messages"]))


def cells(page):
    return [cell for layer in page.context["board"].layers for _, row in layer for cell in row]
