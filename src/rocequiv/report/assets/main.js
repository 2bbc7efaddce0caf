// One chosen pair drives the matrix, the curves, the numbers and the lists.

function setUpCopying() {
  byId("copy").addEventListener("click", async () => {
    const source = byId("methods-text");
    try {
      await navigator.clipboard.writeText(source.innerText);
      fill(byId("copied"), "Copied.");
    } catch {
      getSelection().selectAllChildren(source);
      fill(byId("copied"), "The browser refused; the text is selected for you to copy.");
    }
  });
}

async function start() {
  const run = await Run.load();
  for (const part of document.querySelectorAll(".scripted")) part.hidden = false;
  byId("unscripted").hidden = true;
  const pickers = SIDES.map((side) => [byId(side), byId(`top-${side}`)]);
  const markCell = setUpMatrix(run, choose);
  const drawCurves = setUpCharts(run);
  let chosen;

  function choose(...pair) {
    chosen = pair;
    pair.forEach((measure, side) => {
      for (const picker of pickers[side]) picker.value = measure;
      showTop(run, measure, byId(`top-${SIDES[side]}-list`));
    });
    showPair(run, pair);
    drawCurves(pair);
    markCell(pair);
  }

  const byName = [...run.measures.keys()].sort((i, j) => run.measures[i].byName - run.measures[j].byName);
  pickers.forEach((ofSide, side) => {
    for (const picker of ofSide) {
      fill(picker, byName.map((measure) => new Option(run.name(measure), measure)));
      picker.addEventListener("change", () => choose(...chosen.with(side, Number(picker.value))));
    }
  });
  setUpTable();
  linkVerdicts(run, choose);
  setUpCopying();
  // The best, and the next best that is not shown to be equivalent to it.
  const rival = run.measures.findIndex((_, i) => i > 0 && !run.outcome(run.tests[0], run.pairIndex(0, i)).equivalent);
  choose(0, Math.max(rival, 1));
}

start();
