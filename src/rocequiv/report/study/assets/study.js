// A study's page: the table of measures, and any two measures across the data sets.

const study = JSON.parse(byId("payload").textContent);
const words = study.words;
const ids = study.measures.map(({ id }) => id);
const fixed = (number) => (number === null ? "–" : number.toFixed(3).replace("-0.000", "0.000"));
const negated = (number) => (number === null ? null : 0 - number);

/** A difference with its interval. */
function estimate(value, low, high, isTurned) {
  return isTurned ? { value: negated(value), low: negated(high), high: negated(low) } : { value, low, high };
}

/** The numbers of the first measure minus the second, or null if no analysis has both. */
function pairOf(first, second) {
  const isTurned = first > second;
  const stored = study.pairs[isTurned ? `${second} ${first}` : `${first} ${second}`];
  if (!stored) return null;
  const [mean, hereLow, hereHigh, low, high, newLow, newHigh] = stored.summary;
  const [differences, lows, highs] = stored.own;
  return {
    own: differences.map((difference, at) => estimate(difference, lows[at], highs[at], isTurned)),
    here: estimate(mean, hereLow, hereHigh, isTurned),
    onNew: estimate(mean, low, high, isTurned),
    oneNew: estimate(mean, newLow, newHigh, isTurned),
    wins: isTurned ? stored.wins.toReversed() : stored.wins,
    verdicts: stored.verdicts.map((position) => study.verdicts[position]),
  };
}

function verdictParagraphs(pair, measures) {
  const [higher, lower] = pair.here.value >= 0 ? measures : measures.toReversed();
  const fields = { ...words, higher: linkToRow(higher), lower: linkToRow(lower), rival: lower.beatenBy };
  const count = pair.own.filter(({ value }) => value !== null).length;
  const these = count > 1 ? `On average over these ${count} ${words.datasets}` : `On this ${words.dataset}`;
  const [here, onNew] = pair.verdicts;

  function paragraph(id, scope, verdict, ...more) {
    const why = verdict.key === "better_if_alone" && [" ", sentence(words.whyNotAlone, fields)];
    const said = element("strong", {}, sentence(verdict.words, fields), ".");
    return element("p", { id, "data-verdict": verdict.key }, `${scope}: `, said, why, more);
  }

  const isOpen = ["open", "better_if_alone"].includes(here.key);
  const whyBehind = isOpen && lower.beatenBy && [" ", sentence(words.whyBehind, fields)];
  const wins = [named(measures[0].name), ` is higher in ${pair.wins[0]} of the ${count}, and `];
  wins.push(named(measures[1].name), ` in ${pair.wins[1]}.`);
  return [
    paragraph("verdict-here", these, here, whyBehind),
    onNew && paragraph("verdict-new", "On new data sets like them", onNew),
    count > 1 && element("p", {}, wins),
  ];
}

/** An interval on a scale from `left` to `right`, as the macro `whisker` of parts.html draws it. */
function whisker({ value, low, high }, left, right, hasDot) {
  const x = (position) => `${((100 * (position - left)) / (right - left || 1)).toFixed(1)}%`;
  const isClear = low > 0 || high < 0;
  return shape(
    "svg",
    { class: isClear ? "whisker filled" : "whisker", "aria-hidden": "true" },
    shape("line", { class: "mark", x1: x(0), x2: x(0), y1: "-20%", y2: "120%" }),
    shape("line", { x1: x(low), x2: x(high), y1: "50%", y2: "50%" }),
    hasDot && shape("circle", { cx: x(value), cy: "50%", r: 4 }),
  );
}

function pairTable(pair, measures) {
  const lines = pair.own
    .map((own, at) => ({ ...own, title: study.datasets[at], values: measures.map(({ values }) => values[at]) }))
    .filter(({ value }) => value !== null);
  const summary = { isSummary: true, values: [] };
  if (lines.length > 1) lines.push({ ...pair.here, ...summary, title: "Mean of these" });
  if (pair.onNew.low !== null) {
    lines.push({ ...pair.onNew, ...summary, title: "Mean of new ones" });
    lines.push({ ...pair.oneNew, ...summary, title: "One new data set", isRange: true });
  }
  const left = Math.min(0, ...lines.map(({ low }) => low));
  const right = Math.max(0, ...lines.map(({ high }) => high));
  const number = (...content) => element("td", { class: "number" }, content);
  const rows = lines.map((line) =>
    element(
      "tr",
      { class: line.isSummary ? "summary" : "" },
      element("th", { scope: "row" }, element("bdi", {}, line.title)),
      number(!line.isRange && fixed(line.value), " ", under(`${fixed(line.low)} to ${fixed(line.high)}`)),
      element("td", { class: "drawn" }, whisker(line, left, right, !line.isRange)),
      [0, 1].map((side) => number(!line.isSummary && fixed(line.values[side]))),
    ),
  );
  const titles = ["First minus second", `${words.confidence} interval`, ...measures.map(({ name }) => named(name))];
  const head = tableHead([capitalised(words.dataset), ...titles]);
  return scrolling("The pair in each data set", element("table", { id: "pair-table" }, head, element("tbody", {}, rows)));
}

function showPair(positions, unknownIds) {
  const measures = positions.map((position) => study.measures[position]);
  const pair = pairOf(...positions);
  const unknown = unknownIds.map((id) => element("p", { class: "note" }, "This page cannot compare ", named(id), "."));
  const problem = positions[0] === positions[1] ? "Choose two different ones." : "No analysis has both.";
  fill(byId("verdict"), unknown, pair ? verdictParagraphs(pair, measures) : element("p", {}, problem));
  fill(byId("pair-numbers"), pair && pairTable(pair, measures));
}

function start() {
  const hasPairs = study.usualPair.length > 0;
  const [first, second] = study.usualPair;
  const address = new Address({ ...(hasPairs && { first, second }), search: "", sort: "" }, show);
  const showTable = setUpTable((changes) => address.adjust(changes, "measures"));
  const choose = ([one, other]) => address.choose({ first: ids[one], second: ids[other] }, "compare");
  const showMenus = hasPairs && setUpMenus(study.measures.map(({ name }) => name), choose);

  function show(view, changed) {
    if (changed.has("search") || changed.has("sort")) showTable(view);
    if (!SIDES.some((side) => changed.has(side))) return;
    const wanted = SIDES.map((side) => view[side]);
    const positions = wanted.map((id, side) => ids.indexOf(ids.includes(id) ? id : study.usualPair[side]));
    showMenus(positions);
    showPair(positions, wanted.filter((id) => !ids.includes(id)));
  }

  showScriptedParts();
  address.start();
}

start();
