// A pair's verdict, effect sizes and tests. Whatever has a direction is given as in pairs.tsv.

const VERDICTS = {
  identical: "Equivalent: the same ranking",
  equivalent: "Equivalent within the margin",
  close: "Equivalent within the margin, yet they differ detectably",
  differ: "They differ",
  undecided: "Undecided",
};
const recordOf = (run, test) => new Map(run.records).get(test);

/** The false positive rates that a test compared, as texts; null if it took all, or if they are not given. */
function trimmedRange(run, test, pair) {
  const ends = ["fpr_low", "fpr_high"].map((end) => run.text(`${test}.${end}`, pair));
  return ends.includes(null) || (Number(ends[0]) === 0 && Number(ends[1]) === 1) ? null : ends;
}

function pPhrase(run, test, column, pair) {
  const text = run.p(test, column, pair);
  return text.startsWith("at most") ? `p ${text}` : `p = ${text}`;
}

function verdictSentences(run, pair) {
  const test = run.tests[0];
  const { status, rejected, equivalent } = run.outcome(test, pair);
  if (status === "identical") return `They put the ${run.item}s in the same order, so their curves are one.`;
  const adjusted = run.adjust === "none" ? "" : "adjusted ";
  const p = pPhrase(run, test, run.adjust === "none" ? "p_value" : `p_${run.adjust}`, pair);
  const dissenting = run.tests.filter((other) => run.outcome(other, pair)?.rejected === !rejected);
  return [
    named(test),
    ` ${rejected ? "rejects" : "does not reject"} equal ${recordOf(run, test).compares}`,
    ` (${adjusted}${p}; ${run.level}). The ${run.confidence} upper bound on the area between the curves,`,
    ` ${run.text("area_upper", pair)}, is ${equivalent ? "" : "not "}below the margin of ${run.margin}.`,
    !rejected && !equivalent && " Not rejected is not equivalent.",
    dissenting.length > 0 && [" Decided otherwise by: ", dissenting.map((name, i) => [i > 0 && ", ", named(name)]), "."],
  ];
}

/** Marked with its column of pairs.tsv. */
const value = (column, text) => element("span", { "data-column": column }, text ?? "–");

function effectList(run, pair, a, b) {
  const of = (column) => value(column, run.text(column, pair));
  const entry = (title, number, remark) =>
    element("div", {}, element("dt", {}, title), element("dd", {}, element("strong", {}, number), under(remark)));
  const rho = run.text("spearman", pair);
  const nearlyOne = Number(rho) === 1 && run.outcome(run.tests[0], pair).status !== "identical";
  return element(
    "dl",
    { class: "effects" },
    entry("Area between the curves", of("area"), [`${run.confidence} upper bound `, of("area_upper")]),
    rho !== null && [
      entry(["AUROC of ", named(a), " less ", named(b)], of("auroc_difference"), [
        `${run.confidence} interval `,
        of("auroc_difference_low"),
        " to ",
        of("auroc_difference_high"),
      ]),
      entry("Spearman's correlation", value("spearman", nearlyOne ? "above 0.9999" : rho), "of the two rankings"),
    ],
  );
}

function remarks(run, test, pair, outcome, a, b) {
  const range = trimmedRange(run, test, pair);
  const [forward, backward] = ["p_ab", "p_ba"].map((column) => run.p(test, column, pair));
  const reported = forward ? a : b;
  const ordinary = outcome.status === "ok" || (recordOf(run, test).null === "permutation" && outcome.status === "small_sample");
  return [
    !ordinary && `${capitalised(outcome.meaning)}. `,
    forward && [named(a), " against ", named(b), ": p ", value("p_ab", forward), ". "],
    backward && [
      forward ? "The other way: T " : [named(b), " against ", named(a), ": T "],
      value("statistic_ba", run.text(`${test}.statistic_ba`, pair)),
      ", p ",
      value("p_ba", backward),
      ". ",
    ],
    range && [
      "T covers false positive rates of ",
      named(reported),
      " from ",
      value("fpr_low", range[0]),
      " to ",
      value("fpr_high", range[1]),
      ". ",
    ],
    !["identical", "fallback_nbest"].includes(outcome.status) && byId(`note-${test}`).textContent,
  ];
}

function testRows(run, test, pair, a, b) {
  const outcome = run.outcome(test, pair);
  if (!outcome) return null;
  const cell = (...children) => element("td", { class: "number" }, children);
  const p = (column) => cell(value(column, run.p(test, column, pair)));
  const statistic = run.text(`${test}.statistic`, pair);
  const symbol = recordOf(run, outcome.status === "fallback_nbest" ? "nbest" : test).symbol;
  const numbers = [
    element("th", { scope: "row" }, named(test)),
    element("td", { "data-column": "decision" }, outcome.rejected ? "rejected" : "not rejected"),
    ["p_value", "p_holm", "p_bh"].map(p),
    cell(statistic && `${symbol} = `, value("statistic", statistic)),
    cell(value("critical_value", run.text(`${test}.critical_value`, pair))),
  ];
  const words = element("td", { colspan: 7 }, element("div", {}, remarks(run, test, pair, outcome, a, b)));
  return element("tbody", { "data-test": test }, element("tr", {}, numbers), element("tr", { class: "remarks" }, words));
}

function showPair(run, [first, second]) {
  const verdict = byId("verdict");
  if (first === second) {
    verdict.className = "differ";
    fill(verdict, element("h3", {}, `One ${run.noun}`), element("p", {}, "Pick another to compare it with."));
    fill(byId("pair-numbers"));
    return;
  }
  const pair = run.pairIndex(first, second);
  const [a, b] = [first, second].map((i) => run.measures[i]).sort((one, other) => one.byName - other.byName);
  verdict.className = standing(run.outcome(run.tests[0], pair));
  fill(verdict, element("h3", {}, VERDICTS[verdict.className]), element("p", {}, verdictSentences(run, pair)));
  const numbers = ["p", "Holm", "Benjamini-Hochberg", "Statistic", `Critical value at ${run.criticalLevel}`];
  const table = element(
    "table",
    {},
    tableHead([["Test"], ["Equality"], ...numbers.map((text) => [text, "number"])]),
    run.tests.map((test) => testRows(run, test, pair, a.name, b.name)),
  );
  const about = (measure) => [named(measure.name), ` (AUROC ${measure.auroc}, class ${measure.class})`];
  fill(
    byId("pair-numbers"),
    element("h3", {}, about(a), " against ", about(b), under("In the order of pairs.tsv.")),
    effectList(run, pair, a.name, b.name),
    element("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": "The pair's tests" }, table),
  );
}
