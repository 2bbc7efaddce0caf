// One view drives the table, the matrix, the curves, the numbers and the lists.

/** The leader, and the next best that is not shown to be equivalent to it. */
function tellingPair(run) {
  const others = [...run.measures.keys()].filter((measure) => measure !== run.leader);
  const differs = (other) => !run.outcome(run.tests[0], run.pairIndex(run.leader, other)).equivalent;
  return [run.leader, others.find(differs) ?? others[0]];
}

async function start() {
  const run = await Run.load();
  for (const part of document.querySelectorAll(".scripted")) part.hidden = false;
  byId("unscripted").hidden = true;
  const [usual, ids] = [tellingPair(run), run.measures.map(({ id }) => id)];
  const viewOf = ([first, second]) => ({ first: ids[first], second: ids[second] });
  const address = new Address({ ...viewOf(usual), test: run.tests[0], shade: "p", search: "", sort: "" }, show);
  const choose = (...pair) => address.set(viewOf(pair), "compare");
  const showTable = setUpTable((changes) => address.set(changes, "measures"));
  const showMatrix = setUpMatrix(run, choose, (changes) => address.set(changes, "compare"));
  const drawCurves = setUpCharts(run);
  let pair;

  function show(view, changed) {
    if (changed.has("search") || changed.has("sort")) showTable(view);
    pair = SIDES.map((side, at) => (ids.includes(view[side]) ? ids.indexOf(view[side]) : usual[at]));
    if (SIDES.some((side) => changed.has(side))) {
      SIDES.forEach((side, at) => {
        byId(side).value = pair[at];
        showTop(run, pair[at], byId(`top-${side}-list`));
        showParting(run, pair[at], pair[1 - at], byId(`parting-${side}`));
      });
      showPair(run, pair, SIDES.map((side) => view[side]).filter((id) => !ids.includes(id)));
      drawCurves(pair);
    }
    if ([...SIDES, "test", "shade"].some((key) => changed.has(key))) showMatrix(pair, view);
  }

  const byName = [...ids.keys()].sort((one, other) => COLLATOR.compare(run.name(one), run.name(other)));
  SIDES.forEach((side, at) => {
    fill(byId(side), byName.map((measure) => new Option(run.name(measure), measure)));
    byId(side).addEventListener("change", ({ target }) => choose(...pair.with(at, Number(target.value))));
  });
  byId("swap").addEventListener("click", () => choose(pair[1], pair[0]));
  addEventListener("hashchange", () => address.follow());
  address.follow();
}

start();
