// A pair's card: which of the two is better by the leading criterion, and whether their whole curves are the same.
// The verdicts and their words come from verdicts.py, as do those of the headline and the table.

/** A difference and its limits with three decimals, or more where one of them would read as zero. */
function rounded({ value, low, high }) {
  const numbers = [value, low, high].map(Number);
  let decimals = 3;
  while (decimals < 6 && numbers.some((number) => number !== 0 && Number(number.toFixed(decimals)) === 0)) decimals++;
  return numbers.map((number) => number.toFixed(decimals));
}

/** The pair's values and standings, and their difference. */
function valuesSentence(run, higher, lower) {
  const criterion = run.criteria[0];
  const valueOf = (measure) => {
    const { value, standing } = run.measures[measure];
    return [linkToRow(run.measures[measure]), " ", pill(standing), ` has ${value}`];
  };
  const difference = run.difference(criterion.id, higher, lower);
  const values = [valueOf(higher), " and ", valueOf(lower), ". "];
  if (!difference) return values;
  const [value, low, high] = rounded(difference);
  return [values, `The difference is ${value} (${run.confidence} interval ${low} to ${high}). `];
}

/** Why a verdict of "neither" agrees with the pair's own interval, and with the two standings. */
function reasons(run, verdict, chosen, fields) {
  if (verdict.key !== "open" && verdict.key !== "better_if_alone") return [];
  const behind = chosen.filter((measure) => run.measures[measure].rival !== null);
  const found = verdict.key === "better_if_alone" ? [sentence(run.why.notAlone, fields), " "] : [];
  if (behind.length === 1) {
    const rival = linkToRow(run.measures[run.measures[behind[0]].rival]);
    found.push(sentence(run.why.behind, { lower: named(run.name(behind[0])), rival }));
  }
  return found;
}

function curveSentences(run, pair, isOneBetter, fields) {
  const test = run.tests[0];
  const { rejected, equivalent } = run.outcome(test, pair);
  const isAdjusted = run.adjust !== "none";
  const p = run.pPhrase(test, isAdjusted ? `p_${run.adjust}` : "p_value", pair);
  let why = "";
  if (isOneBetter && equivalent) why = run.why.close;
  else if (isOneBetter && !rejected) why = run.why.missed;
  else if (!isOneBetter && rejected) why = run.why.alone;
  return [
    element("strong", {}, "Whole curves: "),
    pill(run.curveVerdict(test, pair)),
    [" The test ", element("code", {}, test), ` ${rejected ? "rejects" : "does not reject"}`],
    ` equal ${run.records[test].compares} (${isAdjusted ? "adjusted " : ""}${p}; ${run.level}).`,
    ` The area between the curves is at most ${run.text("area_upper", pair)} (${run.confidence} confidence),`,
    ` which is ${equivalent ? "" : "not "}below the margin of ${run.margin}. `,
    sentence(why, fields),
  ];
}

/** `unknown` lists what the address asked for and the run does not have. */
function showCard(run, chosen, unknown) {
  const card = byId("verdict");
  const lacking = unknown.map((id) => element("p", {}, `This run has no ${run.noun} `, named(id), "."));
  if (chosen[0] === chosen[1]) {
    card.className = "plain";
    fill(card, lacking, element("h3", {}, `One ${run.noun}`), element("p", {}, "Pick another to compare it with."));
    return;
  }
  const pair = run.pairIndex(...chosen);
  const verdict = run.pairVerdicts[run.arrays.better[pair]];
  const [higher, lower] = chosen.toSorted((one, other) => run.measures[one].rank - run.measures[other].rank);
  const fields = {
    higher: named(run.name(higher)),
    lower: named(run.name(lower)),
    criterion: run.criteria[0].title,
    others: run.others,
  };
  const isOneBetter = verdict.key === "better" || verdict.key === "slightly_better";
  const paragraphs =
    verdict.key === "identical"
      ? [`They put the ${run.item}s in the same order, so they have the same curve.`]
      : [
          [valuesSentence(run, higher, lower), reasons(run, verdict, chosen, fields)],
          curveSentences(run, pair, isOneBetter, fields),
        ];
  card.className = verdict.tone;
  fill(
    card,
    lacking,
    element("h3", {}, sentence(verdict.words, fields)),
    paragraphs.map((content) => element("p", {}, content)),
  );
}
