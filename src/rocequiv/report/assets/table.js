// Sorting and searching the table of measures, which the macros `search` and `sorting` of parts.html prepare.

const COLLATOR = new Intl.Collator("en", { numeric: true });
// So that "z-score" finds z_score, "G2" finds G², "chi2" finds χ² and "ΔP" finds Delta P.
const SPELLINGS = [
  [/\p{M}/gu, ""],
  [/χ/g, "chi"],
  [/[δ∆]/g, "delta"],
  [/[\s_.'’()-]/g, ""],
  [/squared?/g, "2"],
];

function normalised(text) {
  let result = text.normalize("NFKD").toLowerCase();
  for (const [pattern, replacement] of SPELLINGS) result = result.replace(pattern, replacement);
  return result;
}

/**
 * Returns a function that shows a view's `search` and `sort`. A sort is a column's key, with "-" before it
 * if it is reversed. `change` is called with what the user asks for.
 */
function setUpTable(change) {
  const table = byId("measure-table");
  const rows = [...table.tBodies[0].rows];
  const headings = [...table.tHead.rows[0].cells].filter((cell) => cell.dataset.key);
  const searched = rows.map((row) => normalised(row.dataset.search) + row.dataset.search.toLowerCase());
  let currentSort = "";

  function compare(column, one, other) {
    if (column > 0) return one.cells[column].dataset.value - other.cells[column].dataset.value;
    return COLLATOR.compare(one.querySelector(".name").textContent, other.querySelector(".name").textContent);
  }

  function sort(order) {
    const isReversed = order.startsWith("-");
    const heading = headings.find((cell) => cell.dataset.key === order.replace(/^-/, ""));
    currentSort = order;
    for (const other of headings) other.removeAttribute("aria-sort");
    if (!heading) {
      table.tBodies[0].append(...rows);
      return;
    }
    const isAscending = (heading.dataset.first === "ascending") !== isReversed;
    const sign = isAscending ? 1 : -1;
    table.tBodies[0].append(...rows.toSorted((one, other) => sign * compare(heading.cellIndex, one, other)));
    heading.setAttribute("aria-sort", isAscending ? "ascending" : "descending");
  }

  function search(query) {
    const words = query.split(/\s+/).map(normalised).filter(Boolean);
    rows.forEach((row, at) => (row.hidden = !words.every((word) => searched[at].includes(word))));
    const shown = rows.filter((row) => !row.hidden).length;
    fill(byId("search-count"), words.length > 0 && `${whole(shown)} of ${whole(rows.length)}`);
    if (byId("search").value !== query) byId("search").value = query;
    if (words.length > 0) table.closest("details")?.setAttribute("open", "");
  }

  for (const heading of headings) {
    const key = heading.dataset.key;
    const button = element("button", { type: "button" }, heading.textContent);
    button.addEventListener("click", () => change({ sort: currentSort === key ? `-${key}` : key }));
    fill(heading, button);
  }
  byId("search").addEventListener("input", ({ target }) => change({ search: target.value }));

  return (view) => {
    if (view.sort !== currentSort) sort(view.sort);
    search(view.search);
  };
}
