"""A remote agent that asks a language model for each move, at any OpenAI-compatible address. See remote.md."""

import json
import os
import re
from urllib.request import Request, urlopen

from games import Agent, Position

ADDRESS = os.environ["OPENAI_BASE_URL"].rstrip("/")
MODEL = os.environ["OPENAI_MODEL"]
HEADERS = {"Content-Type": "application/json", "Authorization": f"Bearer {os.environ.get('OPENAI_API_KEY', 'none')}"}
TRIES = 2


def ask(messages: list[dict[str, str]], seconds: float) -> str:
    body = json.dumps({"model": MODEL, "messages": messages}).encode()
    with urlopen(Request(f"{ADDRESS}/chat/completions", body, HEADERS), timeout=seconds) as response:
        return json.load(response)["choices"][0]["message"]["content"] or ""


class LanguageModel(Agent):
    def choose(self, position: Position, seconds: float) -> str:
        rules = " ".join(position.game.rules.words())
        legal = (
            f"The legal moves are: {' | '.join(position.moves)}\nEnd your reply with a line that says: Move: YOUR MOVE"
        )
        messages = [
            {"role": "system", "content": f"You are playing a game, and want to win. {rules}"},
            {"role": "user", "content": f"{position!r}\n{legal}"},
        ]
        for _ in range(TRIES):
            reply = ask(messages, seconds)
            named = re.findall(r"Move:[\s*`]*(.+?)[\s*`.]*$", reply, re.IGNORECASE | re.MULTILINE)
            if named and named[-1] in position.moves:
                return named[-1]
            messages.append({"role": "assistant", "content": reply})
            messages.append({"role": "user", "content": f"That names no legal move. {legal}"})
        print("The model named no legal move, so this one is random.")
        return self.random.choice(position.moves)
