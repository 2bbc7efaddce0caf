"""Our pages in Chromium, opened as files. A conftest.py that imports `browser` gets that fixture."""

import os
import shutil
from contextlib import contextmanager

import pytest

from rocequiv.report import write_report

_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PHONE = {"width": 390, "height": 844}
LAPTOP = {"width": 1280, "height": 800}


def program_or_skip(*names):
    """The first of these programs that is installed. In CI, a missing one is a failure."""
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        stop = pytest.fail if "CI" in os.environ else pytest.skip
        stop(f"{names[0]} is not on PATH")
    return program


@pytest.fixture(scope="module")
def browser():
    program = program_or_skip("chromium", "chromium-browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        yield launched
        launched.close()


@contextmanager
def opened(browser, file, fragment="", **options):
    """The page. Leaving the block fails on any console message, script error or request."""
    address = file.resolve().as_uri()
    problems = []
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


@contextmanager
def report_page(browser, results, folder, *, figures=None, about=None, unfolded=False, **options):
    """A run's page, written into the folder, once its script has started."""
    write_report(results, folder / "report.html", figures=figures or {}, about=about or {})
    with opened(browser, folder / "report.html", **options) as page:
        if options.get("java_script_enabled", True):
            page.locator("#verdict h3").wait_for()
        if unfolded:
            page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
        yield page


def choose_pair(page, results, first, second):
    page.select_option("#first", label=results.name(first))
    page.select_option("#second", label=results.name(second))


def cells(page, selector):
    """The texts of a table's body, by row."""
    return [row.split("\t") for row in page.locator(f"{selector} tbody tr").all_inner_texts()]


def is_on_screen(page, selector):
    """Whether all of the element lies between the window's top and its bottom."""
    box = page.locator(selector).bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= page.viewport_size["height"]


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
