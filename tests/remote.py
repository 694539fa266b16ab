"""A visitor to a site that really runs: over HTTP, with cookies or a token, and no browser."""

import json
import re
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

QUIET_SITE = ("--port", 0, "--web", 1, "--no-ready-made", "--workers")  # and then their number


class Reply(NamedTuple):
    status: int
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    def json(self):
        assert self.status < 300, self.text
        return json.loads(self.body)


class Remote:
    def __init__(self, site, token=None):
        self.address, self.token = site.printed(r"(?<=is at )http://[\d.:]+"), token
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def ask(self, path, body=None, headers=None):
        try:
            response = self._opener.open(Request(self.address + path, body, headers or {}), timeout=90)
        except HTTPError as error:
            response = error
        with response:
            return Reply(response.status, response.read())

    def submit(self, page, action=None, **fields):
        """Open a page, and send a form from it."""
        fields["csrfmiddlewaretoken"] = re.search(r'csrfmiddlewaretoken" value="([^"]+)', self.ask(page).text)[1]
        return self.ask(action or page, urlencode(fields).encode())

    def sign_in(self, home, email):
        self.submit(re.search(r"/sign-in/\S+", home.run("login", email))[0])

    def api(self, path, data=None, content_type="application/json"):
        body = json.dumps(data).encode() if isinstance(data, dict) else data
        return self.ask(
            f"/api/v1/{path}", body, {"Authorization": f"Bearer {self.token}", "Content-Type": content_type}
        )
