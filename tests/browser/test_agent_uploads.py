from tests.agents.writing import sandboxed, source
from tests.browser.playing import PHONE


@sandboxed
def test_an_agent_that_cannot_start_is_told_why_at_both_widths(admin, page):
    page.goto("/people/")
    admin.press("Turn uploads on")
    for name, viewport in (("Desktop", page.viewport_size), ("Phone", PHONE)):
        page.set_viewport_size(viewport)
        page.goto("/new-agent/")
        admin.fill("Name", name)
        admin.upload("File", b"import os\ndef choose()\n")
        admin.press("Upload")
        admin.error_beside("File", "Line 2 has a syntax error")
        admin.upload("File", source(top="import no_such_library").encode())
        admin.press("Upload")
        admin.sees("does not start, so it would lose every match")
    admin.audit("agent-does-not-start")
