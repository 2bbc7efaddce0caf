// Lists of rows: a measure's top, and those that it ranks far above another measure.

/** Each of `rows` is a place in run.listed, and then the numbers that `titles` name. */
function rowList(run, label, titles, rows) {
  const { texts, labels, frequencies } = run.listed;
  const number = (text) => element("td", { class: "number" }, text);
  const body = rows.map(([row, ...numbers]) => {
    // An outcome is neither good nor bad, so its colour says nothing of the kind.
    const pill = element("bdi", { class: `pill ${labels[row] ? "near" : "plain"}` }, run.labels[labels[row]]);
    const cells = [element("td", {}, element("bdi", {}, texts[row])), element("td", {}, pill)];
    return element("tr", {}, cells, frequencies && number(whole(frequencies[row])), numbers.map(number));
  });
  const numeric = [...(frequencies ? ["f"] : []), ...titles].map((title) => [title, "number"]);
  const head = tableHead([[capitalised(run.item)], [run.aboutWords ? "Label" : "Outcome"], ...numeric]);
  const table = element("table", { class: "top" }, head, element("tbody", {}, body));
  return element("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": label }, table);
}

function showTop(run, measure, container) {
  const { rows, ranks, scores, cutTie } = run.measures[measure].top;
  const listed = rows.map((row, at) => [row, whole(ranks[at]), scores[at]]);
  const tie =
    cutTie &&
    `The list ends inside a tie: ${whole(cutTie[0])} ${run.item}s share the last score, ${whole(cutTie[1])} of ` +
      `them ${run.labels[1]}. Those shown are in that proportion.`;
  fill(
    container,
    element("h4", {}, linked(run, measure)),
    rowList(run, `The top of ${run.name(measure)}`, ["Rank", "Score"], listed),
    tie && element("p", { class: "muted small" }, tie),
  );
}

function showParting(run, high, low, container) {
  const { partingRow, partingHigh, partingLow } = run.arrays;
  const start = (2 * run.pairIndex(high, low) + (high > low)) * run.parting;
  if (high === low || start >= partingRow.length) return fill(container);
  const places = Array.from({ length: run.parting }, (_, at) => start + at).filter((at) => partingRow[at] >= 0);
  const rows = places.map((at) => [partingRow[at], whole(partingHigh[at]), whole(partingLow[at])]);
  fill(
    container,
    element("h4", {}, "High by ", linked(run, high), ", low by ", linked(run, low)),
    rows.length
      ? rowList(run, `High by ${run.name(high)} alone`, ["Its rank", "The other's"], rows)
      : element("p", { class: "muted" }, `There is no such ${run.item}.`),
  );
}
