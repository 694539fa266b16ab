"""A page's forms and links, read as a browser without scripts reads them."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin

from django.test import Client

UNTYPED = ("hidden", "checkbox", "radio", "file")


@dataclass
class Form:
    attributes: dict
    address: str
    controls: list = field(default_factory=list)  # the attributes of each, with its tag and its value
    buttons: list = field(default_factory=list)

    def boxes(self):
        """The names of the boxes that can be typed in."""
        typed = [each for each in self.controls if each["tag"] != "select" and each.get("type") not in UNTYPED]
        return [each["name"] for each in typed if "readonly" not in each]

    def fields(self):
        sent = {}
        for each in self.controls:
            if each.get("type") != "file" and (each.get("type") not in ("checkbox", "radio") or "checked" in each):
                sent.setdefault(each["name"], []).append(each.get("value", "on" if "checked" in each else ""))
        return sent

    def method(self, button):
        return button.get("formmethod", self.attributes.get("method", "get"))

    def action(self, button):
        return urljoin(self.address, button.get("formaction", self.attributes.get("action", "")))

    def request(self, button, **typed):
        """The address and the data that pressing a button sends."""
        own = {button["name"]: button.get("value", "")} if "name" in button else {}
        return self.action(button), self.fields() | own | typed


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.response, self.text = response, response.content.decode()
        self.address = response.wsgi_request.get_full_path()
        self.forms, self.links, self._parts, self._form, self._open = [], [], [], None, None
        self.feed(self.text)
        for form, part in self._parts:
            if "form" in part:
                form = next((each for each in self.forms if each.attributes.get("id") == part["form"]), None)
            if form and part["tag"] == "button":
                form.buttons.append(part)
            elif form and "name" in part:
                form.controls.append(part)

    def handle_starttag(self, tag, attributes):
        given = {name: value or "" for name, value in attributes}
        if tag == "form":
            self.forms.append(Form(given, self.address))
            self._form = self.forms[-1]
        elif tag == "a" and "href" in given:
            self.links.append(urljoin(self.address, given["href"]))
        elif tag in ("input", "select", "textarea", "button"):
            part = given | {"tag": tag, "words": ""}
            self._open = None if tag == "input" else part
            if "disabled" not in given and given.get("type") != "button":
                self._parts.append((self._form, part))
        elif tag == "option" and self._open and ("selected" in given or "value" not in self._open):
            self._open["value"] = given.get("value")

    def handle_data(self, data):
        if self._open:
            self._open["words"] += data
            if self._open["tag"] == "textarea":
                self._open["value"] = self._open["words"].removeprefix("\n")
            elif self._open.get("value", "") is None:  # an option with no value stands for its words
                self._open["value"] = data

    def handle_endtag(self, tag):
        if tag == "form":
            self._form = None
        elif tag in ("select", "textarea", "button"):
            self._open = None

    def request(self, words, **typed):
        """What pressing the first button with these words sends."""
        buttons = [(form, button) for form in self.forms for button in form.buttons]
        form, button = next(each for each in buttons if words in (each[1]["words"].strip(), each[1].get("aria-label")))
        return form.request(button, **typed)

    def value(self, name):
        return next(form.fields()[name][0] for form in self.forms if name in form.fields())


class Browser(Client):
    """A client that is held to the CSRF check, and keeps the page that it is on."""

    def __init__(self, account=None):
        super().__init__(enforce_csrf_checks=True)
        if account:
            self.force_login(account)

    def open(self, address):
        self.page = Page(self.get(address, follow=True))
        return self.page

    def send(self, address, data):
        self.page = Page(self.post(address, data, follow=True))
        return self.page

    def press(self, words, **typed):
        return self.send(*self.page.request(words, **typed))
