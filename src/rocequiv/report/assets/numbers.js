// A pair's differences and tests in full. Whatever has a sign is the first measure minus the second.

/** The false positive rates that a test compared, as texts; null if it took all, or if they are not given. */
function trimmedRange(run, test, pair) {
  const [low, high] = ["fpr_low", "fpr_high"].map((end) => run.text(`${test}.${end}`, pair));
  if (low === null || high === null) return null;
  return Number(low) === 0 && Number(high) === 1 ? null : [low, high];
}

/** A number, marked with the name of its column in the result tables. */
const marked = (column, text) => element("span", { "data-column": column }, text ?? "–");

function effect(title, number, remark, attributes = {}) {
  const description = element("dd", {}, element("strong", {}, number), under(remark));
  return element("div", attributes, element("dt", {}, title), description);
}

function differenceEffect(run, criterion, chosen) {
  const difference = run.difference(criterion.id, ...chosen);
  if (!difference) return null;
  const interval = [`${run.confidence} interval `, marked("low", difference.low), " to ", marked("high", difference.high)];
  const title = `${capitalised(criterion.title)}, first minus second`;
  return effect(title, marked("difference", difference.value), interval, { "data-criterion": criterion.id });
}

function effectList(run, chosen) {
  const pair = run.pairIndex(...chosen);
  const number = (column) => marked(column, run.text(column, pair));
  const rho = run.text("spearman", pair);
  const isNearlyOne = Number(rho) === 1 && run.outcome(run.tests[0], pair).status !== "identical";
  return element(
    "dl",
    { class: "effects" },
    run.criteria.map((criterion) => differenceEffect(run, criterion, chosen)),
    effect("Area between the curves", number("area"), [`${run.confidence} upper bound `, number("area_upper")]),
    rho && effect("Spearman's correlation", marked("spearman", isNearlyOne ? "above 0.9999" : rho), "of the two rankings"),
  );
}

/** `a` and `b` are the names in the order of pairs.tsv. */
function testRemarks(run, test, pair, a, b) {
  const { status, meaning } = run.outcome(test, pair);
  const range = trimmedRange(run, test, pair);
  const forward = run.p(test, "p_ab", pair);
  const backward = run.p(test, "p_ba", pair);
  const isOrdinary = status === "ok" || (run.records[test].null === "permutation" && status === "small_sample");
  return [
    !isOrdinary && `${capitalised(meaning)}. `,
    forward && [named(a), " against ", named(b), ": p ", marked("p_ab", forward), ". "],
    backward && [
      [named(b), " against ", named(a), ": T ", marked("statistic_ba", run.text(`${test}.statistic_ba`, pair))],
      [", p ", marked("p_ba", backward), ". "],
    ],
    range && [
      ["T covers false positive rates of ", named(forward ? a : b)],
      [" from ", marked("fpr_low", range[0]), " to ", marked("fpr_high", range[1]), ". "],
    ],
    !["identical", "fallback_nbest"].includes(status) && byId(`note-${test}`).textContent,
  ];
}

function testRows(run, test, chosen) {
  const pair = run.pairIndex(...chosen);
  const outcome = run.outcome(test, pair);
  if (!outcome) return null;
  const [a, b] = run.isAlphabetical(...chosen) ? chosen : chosen.toReversed();
  const cell = (...children) => element("td", { class: "number" }, children);
  const hasSign = run.records[test].null === "normal";
  const statistic = hasSign ? run.signed(`${test}.statistic`, ...chosen) : run.text(`${test}.statistic`, pair);
  const { symbol } = run.records[outcome.status === "fallback_nbest" ? "nbest" : test];
  const numbers = element(
    "tr",
    {},
    element("th", { scope: "row" }, named(test)),
    element("td", { "data-column": "decision" }, outcome.rejected ? "rejected" : "not rejected"),
    ["p_value", "p_holm", "p_bh"].map((column) => cell(marked(column, run.p(test, column, pair)))),
    cell(statistic && `${symbol} = `, marked("statistic", statistic)),
    cell(marked("critical_value", run.text(`${test}.critical_value`, pair))),
  );
  const remarks = element("div", {}, testRemarks(run, test, pair, run.name(a), run.name(b)));
  const remarksRow = element("tr", { class: "remarks" }, element("td", { colspan: 7 }, remarks));
  return element("tbody", { "data-test": test }, numbers, remarksRow);
}

function showNumbers(run, chosen) {
  const container = byId("pair-numbers");
  if (chosen[0] === chosen[1]) {
    fill(container);
    return;
  }
  const critical = `Critical value at ${run.criticalLevel}`;
  const head = tableHead(["Test", "Equality", "p", "Holm", "Benjamini-Hochberg", "Statistic", critical], 2);
  const table = element("table", {}, head, run.tests.map((test) => testRows(run, test, chosen)));
  fill(
    container,
    element("h4", {}, named(run.name(chosen[0])), " against ", named(run.name(chosen[1]))),
    effectList(run, chosen),
    scrolling("The pair's tests", table),
  );
}
