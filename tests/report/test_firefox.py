"""Printing and copying in Firefox, which is driven through its own Marionette protocol."""

import base64
import socket
import subprocess

import pytest
from pages import program_or_skip

from rocequiv.report import write_report


@pytest.fixture(scope="module")
def firefox(clinic, tmp_path_factory):
    program = program_or_skip("firefox-esr", "firefox")
    from marionette_driver import By, Wait, marionette

    folder = tmp_path_factory.mktemp("firefox")
    write_report(clinic, folder / "report.html", figures={}, about={})
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    driver = marionette.Marionette(
        bin=program,
        port=port,
        headless=True,
        gecko_log=str(folder / "firefox.log"),
        prefs={"dom.events.testing.asyncClipboard": True},  # lets the test read the clipboard
    )
    try:
        driver.start_session()
        driver.navigate((folder / "report.html").as_uri())
        Wait(driver, timeout=60).until(lambda _: driver.find_elements(By.CSS_SELECTOR, "#verdict h3"))
        yield driver
    finally:
        driver.cleanup()


def test_firefox_prints_what_is_folded_away(firefox, tmp_path):
    (tmp_path / "page.pdf").write_bytes(
        base64.b64decode(firefox._send_message("WebDriver:Print", {}, "value"))
    )
    command = [program_or_skip("pdftotext"), tmp_path / "page.pdf", "-"]
    text = " ".join(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    for part in (
        "With the directions as they stand",
        "Whole curves:",
        "Null hypothesis",
        "(Youden)",
        "Format:",
    ):
        assert part in text
    assert "Copy with references" not in text
    assert firefox.execute_script("return document.getElementById('tests').open") is False


def test_firefox_copies_the_methods(firefox):
    from marionette_driver import By, Wait

    firefox.find_element(By.CSS_SELECTOR, "[data-copy=methods-text]").click()
    Wait(firefox, timeout=60).until(lambda _: "Copied." in firefox.find_element(By.ID, "methods").text)
    copied = firefox.execute_async_script("navigator.clipboard.readText().then(arguments[0])")
    assert copied.startswith("Labels came from the column “outcome”")
    assert "DeLong, E. R." in copied
