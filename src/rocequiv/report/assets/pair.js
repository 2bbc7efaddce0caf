// A pair's verdict, effect sizes and tests. Whatever has a sign is the first measure less the second.

const VERDICTS = {
  identical: ["good", "are equivalent: they give the same ranking"],
  equivalent: ["good", "are equivalent within the margin"],
  close: ["near", "are equivalent within the margin, yet differ detectably"],
  differ: ["plain", "differ"],
  undecided: ["open", "are undecided: shown neither to be equivalent nor to be apart"],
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

/** A number of pairs.tsv, which is a less b, as the first less the second. */
function signed(run, column, [first, second]) {
  const text = run.text(column, run.pairIndex(first, second));
  if (text === null || text === "0" || run.measures[first].byId < run.measures[second].byId) return text;
  return text.startsWith("-") ? text.slice(1) : `-${text}`;
}

/** The difference of AUROC with its limits, as texts; null where the page leaves them out. */
function aurocDifference(run, chosen) {
  const [middle, ...limits] = ["", "_low", "_high"].map((end) => signed(run, `auroc_difference${end}`, chosen));
  return middle === null ? null : [middle, ...limits.sort((one, other) => one - other)];
}

function betterSentence(run, chosen) {
  const [better, worse] = chosen.toSorted((one, other) => one - other);
  const [, low, high] = aurocDifference(run, chosen) ?? [];
  const areas = `${run.measures[better].auroc} against ${run.measures[worse].auroc}`;
  if (low * high > 0) return [linked(run, better), ` is the better by AUROC: ${areas}. `];
  return ["Neither is shown to be the better by AUROC; ", linked(run, better), ` has ${areas}. `];
}

function verdictSentences(run, chosen) {
  const pair = run.pairIndex(...chosen);
  const test = run.tests[0];
  const { status, rejected, equivalent } = run.outcome(test, pair);
  if (status === "identical") return `They put the ${run.item}s in the same order, so their curves are one.`;
  const adjusted = run.adjust === "none" ? "" : "adjusted ";
  const p = pPhrase(run, test, run.adjust === "none" ? "p_value" : `p_${run.adjust}`, pair);
  const dissenting = run.tests.filter((other) => run.outcome(other, pair)?.rejected === !rejected);
  return [
    betterSentence(run, chosen),
    "The test ",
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

function effectList(run, chosen) {
  const [pair, difference] = [run.pairIndex(...chosen), aurocDifference(run, chosen)];
  const [first, second] = chosen.map((measure) => named(run.name(measure)));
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
      entry(["AUROC of ", first, " less ", second], value("auroc_difference", difference[0]), [
        `${run.confidence} interval `,
        value("auroc_difference_low", difference[1]),
        " to ",
        value("auroc_difference_high", difference[2]),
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

function testRows(run, test, chosen) {
  const pair = run.pairIndex(...chosen);
  const [a, b] = chosen.toSorted((one, other) => run.measures[one].byId - run.measures[other].byId).map(run.name, run);
  const outcome = run.outcome(test, pair);
  if (!outcome) return null;
  const cell = (...children) => element("td", { class: "number" }, children);
  const p = (column) => cell(value(column, run.p(test, column, pair)));
  const hasSign = recordOf(run, test).null === "normal";
  const statistic = hasSign ? signed(run, `${test}.statistic`, chosen) : run.text(`${test}.statistic`, pair);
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

/** `unknown` lists what the address asked for and the run does not have. */
function showPair(run, chosen, unknown) {
  const verdict = byId("verdict");
  const lacking = unknown.map((id) => element("p", {}, `This run has no ${run.noun} `, named(id), "."));
  if (chosen[0] === chosen[1]) {
    verdict.className = "plain";
    fill(verdict, lacking, element("h3", {}, `One ${run.noun}`), element("p", {}, "Pick another to compare it with."));
    fill(byId("pair-numbers"));
    return;
  }
  const [tone, words] = VERDICTS[standing(run.outcome(run.tests[0], run.pairIndex(...chosen)))];
  const [first, second] = chosen.map((measure) => run.name(measure));
  verdict.className = tone;
  fill(
    verdict,
    lacking,
    element("h3", {}, named(first), " and ", named(second), ` ${words}`),
    element("p", {}, verdictSentences(run, chosen)),
  );
  const numbers = ["p", "Holm", "Benjamini-Hochberg", "Statistic", `Critical value at ${run.criticalLevel}`];
  const table = element(
    "table",
    {},
    tableHead([["Test"], ["Equality"], ...numbers.map((text) => [text, "number"])]),
    run.tests.map((test) => testRows(run, test, chosen)),
  );
  fill(
    byId("pair-numbers"),
    element("h3", {}, "The numbers: ", named(first), " against ", named(second)),
    effectList(run, chosen),
    element("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": "The pair's tests" }, table),
  );
}
