// Bringing things into view: what is folded away, and what lies under a table's fixed column or head.

/** Unfold an element, scroll to it, and let the next Tab start from it. */
function reveal(target) {
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  document.querySelector(".sought")?.classList.remove("sought");
  target.classList.add("sought");
  target.scrollIntoView();
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

// The browser counts an element as visible even when a fixed cell covers it.
document.addEventListener("focusin", ({ target }) => {
  const frame = target.closest(".scroll");
  const cell = target.closest("td, th");
  if (!frame || !cell || !target.matches(":focus-visible")) return;
  const box = target.getBoundingClientRect();
  const fixedColumn = cell.parentElement.querySelector("th:first-child");
  if (fixedColumn && fixedColumn !== cell) {
    frame.scrollLeft -= Math.max(fixedColumn.getBoundingClientRect().right + 8 - box.left, 0);
  }
  const fixedHead = frame.matches(".tall") && frame.querySelector("thead th");
  if (fixedHead && !cell.closest("thead")) {
    frame.scrollTop -= Math.max(fixedHead.getBoundingClientRect().bottom + 8 - box.top, 0);
  }
});

// print.css unfolds everything too, but only browsers of 2025 or later understand that rule.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  for (const fold of folded) fold.open = true;
  addEventListener("afterprint", () => folded.forEach((fold) => (fold.open = false)), { once: true });
});
