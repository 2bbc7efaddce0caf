// Sorting and searching the table of measures.

const COLLATOR = new Intl.Collator("en", { numeric: true });
// So that "z-score" finds z_score, "G2" finds G² and "chi2" finds χ².
const SPELLINGS = [[/\p{M}/gu, ""], [/χ/g, "chi"], [/[\s_.'’()-]/g, ""], [/squared?/g, "2"]];

function folded(text) {
  const plain = text.normalize("NFKD").toLowerCase();
  return SPELLINGS.reduce((so, [pattern, into]) => so.replace(pattern, into), plain);
}

/** Returns a function that shows a view's `search` and `sort`. A sort is a column's key, after "-" if reversed. */
function setUpTable(change) {
  const table = byId("measure-table");
  const rows = [...table.tBodies[0].rows];
  const headings = [...table.tHead.rows[0].cells];
  const texts = rows.map((row) => folded(row.dataset.search) + row.dataset.search.toLowerCase());
  let sorted = "";

  function sort(order) {
    const reversed = order.startsWith("-");
    const keyed = (key) => headings.find((cell) => cell.dataset.key === key);
    const heading = keyed(order.slice(Number(reversed))) ?? keyed("rank");
    const ascending = (heading.dataset.first === "ascending") !== reversed;
    const column = heading.cellIndex;
    const compare = column
      ? (one, other) => one.cells[column].dataset.value - other.cells[column].dataset.value
      : (one, other) => COLLATOR.compare(...[one, other].map((row) => row.querySelector(".name").textContent));
    table.tBodies[0].append(...rows.toSorted((one, other) => (ascending ? 1 : -1) * compare(one, other)));
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    sorted = (reversed ? "-" : "") + heading.dataset.key;
  }

  function search(query) {
    const words = query.split(/\s+/).map(folded).filter(Boolean);
    rows.forEach((row, at) => (row.hidden = !words.every((word) => texts[at].includes(word))));
    const shown = rows.filter((row) => !row.hidden).length;
    fill(byId("search-count"), words.length > 0 && `${whole(shown)} of ${whole(rows.length)}`);
    if (byId("search").value !== query) byId("search").value = query;
  }

  for (const heading of headings) {
    const [button, key] = [element("button", { type: "button" }, heading.textContent), heading.dataset.key];
    button.addEventListener("click", () => change({ sort: sorted === key ? `-${key}` : key }));
    fill(heading, button);
  }
  byId("search").addEventListener("input", ({ target }) => change({ search: target.value }));

  return (view) => {
    sort(view.sort);
    search(view.search);
  };
}
