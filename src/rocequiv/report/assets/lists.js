// Lists of rows: a measure's top, and the rows that it ranks far above another measure.

/** A rank, or all the ranks of a tie. */
const rankText = (first, last) => (first === last ? whole(first) : `${whole(first)}–${whole(last)}`);

/** Each of `rows` has its position in run.listed as `listed`, and the `numbers` that `titles` name. */
function rowList(run, label, titles, rows) {
  const { texts, labels, frequencies, standsFor } = run.listed;
  const numberCell = (text) => element("td", { class: "number" }, text);
  const body = rows.map(({ listed, numbers }) => {
    // An outcome is neither good nor bad, so its colour says nothing of the kind.
    const tone = labels[listed] ? "near" : "plain";
    return element(
      "tr",
      {},
      element("td", {}, element("bdi", {}, texts[listed])),
      element("td", {}, element("bdi", { class: `pill ${tone}` }, run.labels[labels[listed]])),
      frequencies && numberCell(whole(frequencies[listed])),
      standsFor && numberCell(standsFor[listed].toLocaleString("en-US")),
      numbers.map(numberCell),
    );
  });
  const columns = [capitalised(run.item), run.aboutWords ? "Label" : "Outcome"];
  if (frequencies) columns.push("f");
  if (standsFor) columns.push("Stands for");
  const head = tableHead([...columns, ...titles], 2);
  return scrolling(label, element("table", { class: "top" }, head, element("tbody", {}, body)));
}

function tieNote(run, { size, positives }) {
  const about = run.isSample ? "about " : "";
  return element(
    "p",
    { class: "muted small" },
    `The list ends inside a tie: ${about}${whole(size)} ${run.item}s share the last score,`,
    ` and ${about}${whole(positives)} of them are positive.`,
    !run.listed.standsFor && " Those shown are in that proportion.",
  );
}

function showTop(run, measure, container) {
  const { cases, first, last, scores, cutTie } = run.tops[measure];
  const rows = cases.map((listed, at) => ({ listed, numbers: [rankText(first[at], last[at]), scores[at]] }));
  fill(
    container,
    element("h4", {}, linkToRow(run.measures[measure])),
    rowList(run, `The top of ${run.name(measure)}`, ["Rank", "Score"], rows),
    cutTie && tieNote(run, cutTie),
  );
}

function showParting(run, high, low, container) {
  const column = (key) => run.arrays[`parting.${key}`];
  const side = high < low ? 0 : 1;
  const start = (2 * run.pairIndex(high, low) + side) * run.parting;
  if (high === low || start >= column("case").length) {
    fill(container);
    return;
  }
  const rank = (key, at) => rankText(column(`${key}First`)[at], column(`${key}First`)[at] + column(`${key}Tied`)[at]);
  const rows = [];
  for (let at = start; at < start + run.parting && column("case")[at] >= 0; at++) {
    rows.push({ listed: column("case")[at], numbers: [rank("high", at), rank("low", at)] });
  }
  fill(
    container,
    element("h4", {}, "High by ", linkToRow(run.measures[high]), ", low by ", linkToRow(run.measures[low])),
    rows.length
      ? rowList(run, `High by ${run.name(high)} alone`, ["Its rank", "The other's"], rows)
      : element("p", { class: "muted" }, `There is no such ${run.item}.`),
  );
}
