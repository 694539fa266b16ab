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
                if wait := getattr(reply, "headers", {}).get("Retry-After"):  # the site had no room to wait for us
                    time.sleep(int(wait))
                return json.load(reply)
        except HTTPError as error:
            if error.code != 429:
                sys.exit(f"{error.code}: {error.read().decode()}")
            time.sleep(int(error.headers.get("Retry-After", 1)))  # too many requests


match = call("play/", {"game": "Connect4", "opponents": ["MCTS-100"]})
print("Watch at", match["url"])
while match["outcomes"] is None:
    if match["legal"]:
        move = random.choice(match["legal"])  # your bot goes here; match["view"] is the table
        match = call(f"play/{match['id']}/moves/", {"step": match["step"], "move": move})
    else:
        match = call(f"play/{match['id']}/wait/")
print("Result:", match["outcomes"][match["seat"] - 1])
