// Sorting and searching the table of measures.

function setUpTable() {
  const table = byId("measure-table");
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const headings = [...table.tHead.rows[0].cells];

  function sortBy(heading) {
    const current = heading.getAttribute("aria-sort");
    const order = { ascending: "descending", descending: "ascending" }[current] ?? heading.dataset.first;
    const column = heading.cellIndex;
    const collator = new Intl.Collator("en", { numeric: true });
    const compare = column
      ? (one, other) => one.cells[column].dataset.value - other.cells[column].dataset.value
      : (one, other) => collator.compare(...[one, other].map((row) => row.querySelector(".name").textContent));
    const sign = order === "ascending" ? 1 : -1;
    body.append(...[...rows].sort((one, other) => sign * compare(one, other)));
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order);
  }

  for (const heading of headings.filter((cell) => cell.dataset.first)) {
    const button = element("button", { type: "button" }, heading.textContent);
    button.addEventListener("click", () => sortBy(heading));
    fill(heading, button);
  }
  headings[1].setAttribute("aria-sort", "descending");

  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const texts = rows.map((row) => folded(row.cells[0].textContent + row.querySelector(".pill").textContent));
  byId("search").addEventListener("input", ({ target }) => {
    const words = folded(target.value).split(/\s+/).filter(Boolean);
    rows.forEach((row, i) => (row.hidden = !words.every((word) => texts[i].includes(word))));
    const shown = rows.filter((row) => !row.hidden).length;
    fill(byId("search-count"), words.length > 0 && `${whole(shown)} of ${whole(rows.length)}`);
  });
}

/** Turn each verdict against the best into a button that opens that pair. */
function linkVerdicts(run, choose) {
  for (const pill of document.querySelectorAll("#measure-table [data-measure]")) {
    const measure = Number(pill.dataset.measure);
    const label = `${pill.textContent}: compare ${run.name(measure)} with the best`;
    const button = element("button", { type: "button", class: pill.className, title: label }, pill.textContent);
    button.addEventListener("click", () => {
      choose(0, measure);
      byId("second").focus({ preventScroll: true });
      byId("second").parentElement.scrollIntoView();
    });
    pill.replaceWith(button);
  }
}
