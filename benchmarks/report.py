"""The example's report: its size, and how soon it answers a click. It needs Chromium."""

import shutil
import tempfile
from pathlib import Path

from commands import rocequiv_run
from playwright.sync_api import sync_playwright
from timing import show

RELEASED_BYTES = 2_669_182  # the example's report in version 0.1.0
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


def main(home):
    rocequiv_run(home / "out", "--set", "pairs_per_job=auto")
    page, met = home / "out/report.html", []
    size = page.stat().st_size
    met.append(
        show("its size / that of 0.1.0", size / RELEASED_BYTES, at_most=1.5, detail=f"{size / 1e6:.2f} MB")
    )
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.goto(page.as_uri())
        tab.locator("#verdict h3").wait_for()
        for what, (selector, action) in ACTIONS.items():
            times = sorted(tab.evaluate(TIMED, [selector, action, turn]) for turn in range(9))
            met.append(
                show(
                    f"{what}, median of nine",
                    times[4],
                    unit=" ms",
                    at_most=100,
                    detail=f"slowest {times[-1]:.0f}",
                )
            )
    return all(met)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        raise SystemExit(not main(Path(temporary)))
