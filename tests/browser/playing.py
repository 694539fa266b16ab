"""What a person does at a board."""

import re

from playwright.sync_api import expect

PHONE = {"width": 390, "height": 760}
DESKTOP = {"width": 1200, "height": 640}


def send(page, address, **fields):
    """Send a form without drawing it, which would be a third of a short match's time. Returns where it leads."""
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', page.request.get("/play/").text())[1]
    return page.request.post(address, form={"csrfmiddlewaretoken": token} | fields, max_redirects=0).headers["location"]


def start(page, **choices):
    page.goto(send(page, "/play/", seat=0, **choices))


def space(page, name):
    return page.locator(f".cell > [aria-label='{name}'], .cell > [aria-label^='{name}, ']")


def answered(page, act, part="#table"):
    """Do something, and wait until the server's answer has been drawn."""
    page.evaluate("part => { window.drawn = document.querySelector(part) }", part)
    act()
    page.wait_for_function("() => !window.drawn.isConnected", polling=20)


def click(page, control, part="#table"):
    answered(page, (page.locator(control) if isinstance(control, str) else control).first.click, part)


def has_length(page, moves):
    expect(page.locator("#table")).to_have_attribute("data-length", str(moves))
