"""Play one match through the API: python bot.py http://127.0.0.1:8000 TOKEN"""

import json
import random
import sys
import time
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

site, token = sys.argv[1:]


def call(path: str, data: dict[str, Any] | None = None) -> Any:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    body = json.dumps(data).encode() if data else None
    while True:
        try:
            with urlopen(Request(f"{site}/api/v1/{path}", body, headers)) as reply:
                return json.load(reply)
        except HTTPError as error:
            if error.code != 429:
                sys.exit(f"{error.code}: {error.read().decode()}")
            time.sleep(int(error.headers.get("Retry-After", 1)))  # too many requests


match = call("play/", {"game": "Connect4", "opponents": ["MCTS-100"]})
print("Watch at", match["url"])
while match["outcomes"] is None:
    if match["legal"]:
        move = random.choice(match["legal"])  # your bot goes here; match["moves"] is the game so far
        match = call(f"play/{match['id']}/moves/", {"step": match["step"], "move": move})
    else:
        time.sleep(0.5)
        match = call(f"play/{match['id']}/")
print("Result:", match["outcomes"][match["seat"] - 1])
