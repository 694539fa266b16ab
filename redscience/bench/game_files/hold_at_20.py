"""The rule of thumb for Pig, as an agent."""

from games import Agent


class HoldAt20(Agent):
    def choose(self, position, seconds):
        return "roll" if "roll" in position.moves and position.view["total"] < 20 else "hold"
