// A measure's top candidates.

function showTop(run, measure, container) {
  const { rows, cutTie } = run.measures[measure].top;
  const hasFrequencies = rows[0][4] !== null;
  const number = (text) => element("td", { class: "number" }, text);
  const body = rows.map(([rank, text, positive, score, frequency]) => {
    const label = element("span", { class: `pill ${positive ? "equivalent" : "differ"}` }, positive ? "positive" : "negative");
    const cells = [
      number(rank),
      element("td", {}, element("bdi", {}, text)),
      element("td", {}, label),
      hasFrequencies && number(frequency),
      number(score),
    ];
    return element("tr", {}, cells);
  });
  const columns = [["Rank", "number"], [capitalised(run.item)], ["Label"], hasFrequencies && ["f", "number"], ["Score", "number"]];
  const table = element("table", { class: "top" }, tableHead(columns.filter(Boolean)), element("tbody", {}, body));
  const tie =
    cutTie &&
    `The list ends inside a tie: ${whole(cutTie[0])} ${run.item}s share the last score, ${whole(cutTie[1])} of ` +
      "them positive. Those shown are no fair sample of them.";
  fill(
    container,
    element("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": `The top of ${run.name(measure)}` }, table),
    tie && element("p", { class: "muted small" }, tie),
  );
}
