"""Our pages in Chromium, opened as files. A conftest.py that imports `browser` gets that fixture."""

import os
import shutil
from contextlib import contextmanager

import pytest

_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PHONE = {"width": 390, "height": 844}


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if "CI" in os.environ else pytest.skip)("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        yield launched
        launched.close()


@contextmanager
def opened(browser, file, fragment="", **options):
    """The page. Leaving the block fails on any console message, script error or request."""
    address, problems = file.resolve().as_uri(), []
    page = browser.new_page(**options)
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda r: r.url.startswith((address, "data:")) or problems.append(r.url))
    try:
        page.goto(address + fragment)
        yield page
    finally:
        page.close()
    assert problems == []


def serious_findings(page):
    """What axe-core holds to be serious or critical, in the light theme and in the dark one."""
    from axe_playwright_python.sync_playwright import Axe

    found = []
    # The second theme changes nothing but colours.
    for theme, rules in (("dark", {"runOnly": ["cat.color"]}), ("light", {})):
        page.emulate_media(color_scheme=theme)
        violations = Axe().run(page, options={"resultTypes": ["violations"], **rules}).response["violations"]
        found += [
            f"{theme}: {violation['id']}: {node['html'][:120]}: {node['failureSummary']}"
            for violation in violations
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"][:3]
        ]
    return found


def check_page(browser, file):
    """No console error, no serious finding in either theme, and nothing wider than a phone."""
    with opened(browser, file) as page:
        assert serious_findings(page) == []
        page.set_viewport_size(PHONE)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
