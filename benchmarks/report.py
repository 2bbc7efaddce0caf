"""The example's report: its size, and how soon it answers a click. It needs Chromium."""

import shutil
import tempfile
from pathlib import Path

from commands import rocequiv_run
from playwright.sync_api import sync_playwright
from timing import show

# From the event to the frame after it, in which the new view has been laid out and painted.
TIMED = """async ([selector, action, turn]) => {
  const target = document.querySelector(selector);
  target.scrollIntoView();
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  await frame();
  const { left, top, width } = target.getBoundingClientRect();
  const start = performance.now();
  if (action === "change") target.selectedIndex = (target.selectedIndex + 7 * turn + 1) % target.length;
  const at = { clientX: left + (width * (turn + 1)) / 12, clientY: top + 90 };
  target.dispatchEvent(new MouseEvent(action, at));
  await frame();
  return performance.now() - start;
}"""
ACTIONS = {
    "a cell of the matrix": ("#matrix", "click"),
    "another measure": ("#second", "change"),
    "another test": ("#matrix-test", "change"),
    "sorting the table": ("#measure-table th button", "click"),
}


def measure(page):
    """Whether the page meets every target."""
    met = [show("its size", page.stat().st_size / 1e6, unit=" MB", at_most=4)]
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.goto(page.as_uri())
        tab.locator("#verdict h3").wait_for()
        # With everything unfolded, a click has the most to lay out again.
        tab.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
        for what, (selector, action) in ACTIONS.items():
            times = sorted(tab.evaluate(TIMED, [selector, action, turn]) for turn in range(9))
            slowest = f"slowest {times[-1]:.0f}"
            met.append(show(f"{what}, median of nine", times[4], unit=" ms", at_most=100, detail=slowest))
    return all(met)


def main(home):
    rocequiv_run(home / "out", "--set", "pairs_per_job=auto")
    return measure(home / "out/report.html")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        raise SystemExit(not main(Path(temporary)))
