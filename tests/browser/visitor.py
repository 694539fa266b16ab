"""What a person does on a page, and what every page must pass."""

import os
from contextlib import contextmanager
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests import services

LOOKS = ((390, "dark"), (1200, "light"))
AXE = Axe()
PICTURES = os.environ.get("SCREENSHOTS")  # a folder, for a picture of each audited page in all four looks


class Visitor:
    def __init__(self, page):
        self.page = page

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True).first

    def link(self, name):
        return self.page.get_by_role("main").get_by_role("link", name=name, exact=True).first

    def field(self, label, within=None):
        return (within or self.page).get_by_label(label, exact=True).first if isinstance(label, str) else label

    def press(self, name, within=None):
        """Press a button that loads a page."""
        with self.page.expect_navigation():
            self.button(name, within).click()

    def follow(self, name):
        with self.page.expect_navigation():
            self.link(name).click()

    def fill(self, label, value, within=None):
        self.field(label, within).fill(value)

    def unfold(self, words, within=None):
        summary = (within or self.page).locator("summary", has_text=words).first
        if summary.locator("..").get_attribute("open") is None:
            summary.click()

    def sees(self, words):
        expect(self.page.get_by_role("main")).to_contain_text(words)

    def upload(self, label, data):
        self.field(label).set_input_files({"name": "file", "mimeType": "application/octet-stream", "buffer": data})

    def download(self, control):
        with self.page.expect_download() as started:
            control.click()
        return Path(started.value.path()).read_bytes()

    @contextmanager
    def slow_network(self):
        """What is asked of the site meanwhile is answered only afterwards."""
        held = []
        self.page.route("**/*", lambda route: held.append(route))
        yield
        while not held:
            self.page.wait_for_timeout(10)
        self.page.route("**/*", lambda route: route.continue_())
        for route in held:
            route.continue_()

    def error_beside(self, label, words, within=None):
        field = self.field(label, within)
        expect(field).to_have_attribute("aria-invalid", "true")
        expect(field.locator("xpath=ancestor::*[contains(@class, 'field')][1]").get_by_role("alert")).to_contain_text(
            words
        )

    def is_refused(self, label, value, button, words, within=None):
        """A bad entry gets its error beside its field, and stays as typed. Afterwards the old value is put back."""
        field = self.field(label, within)
        before = field.input_value()
        field.fill(value)
        self.button(button, within).click()
        self.error_beside(label, words, within)
        self.page.wait_for_load_state()
        expect(field).to_have_value(value)
        field.fill(before)

    def audit(self, name):
        """No serious fault of accessibility and no sideways scrolling, on a dark phone and on a light desktop.

        axe is slow, so unless pictures are being taken it sees each page in just one of the two.
        """
        if services.POSTGRES:  # the database makes no difference to this
            return
        audited = LOOKS if PICTURES else [LOOKS[len(name) % 2]]
        for width, scheme in (((390, "light"), (1200, "dark")) if PICTURES else ()) + LOOKS:
            self.page.set_viewport_size({"width": width, "height": 760})
            self.page.emulate_media(color_scheme=scheme)
            if PICTURES:
                self.page.screenshot(path=Path(PICTURES) / f"{name}-{width}-{scheme}.png", full_page=True)
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width, (name, width)
            if (width, scheme) in audited:
                found = AXE.run(self.page, options={"resultTypes": ["violations"]}).response["violations"]
                serious = [each for each in found if each["impact"] in ("serious", "critical")]
                assert not serious, (name, scheme, [(each["id"], each["nodes"][0]["html"]) for each in serious])
