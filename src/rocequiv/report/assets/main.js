// One view, kept in the address, drives the table, the matrix, the card, the curves and the lists.

async function start() {
  const run = await Run.load();
  showScriptedParts();
  const ids = run.measures.map(({ id }) => id);
  const viewOf = ([first, second]) => ({ first: ids[first], second: ids[second] });
  const address = new Address({ ...viewOf(run.firstPair), test: run.tests[0], shade: "p", search: "", sort: "" }, show);

  const choosePair = (pair) => address.choose(viewOf(pair), "compare");
  const showMenus = setUpMenus(run.measures.map(({ name }) => name), choosePair);
  const showTable = setUpTable((changes) => address.adjust(changes, "measures"));
  const showMatrix = setUpMatrix(run, {
    onClick: choosePair,
    onKey: (pair) => address.adjust(viewOf(pair), "compare"),
    onMenu: (changes) => address.adjust(changes, "compare"),
  });
  const drawCurves = setUpCharts(run);

  function showPair(pair, unknown) {
    showMenus(pair);
    showCard(run, pair, unknown);
    showNumbers(run, pair);
    SIDES.forEach((side, at) => {
      showTop(run, pair[at], byId(`top-${side}-list`));
      showParting(run, pair[at], pair[1 - at], byId(`parting-${side}`));
    });
    drawCurves(pair);
  }

  function show(view, changed) {
    const hasChanged = (...keys) => keys.some((key) => changed.has(key));
    const wanted = SIDES.map((side) => view[side]);
    const pair = wanted.map((id, at) => (ids.includes(id) ? ids.indexOf(id) : run.firstPair[at]));
    if (hasChanged("search", "sort")) showTable(view);
    if (hasChanged(...SIDES)) showPair(pair, wanted.filter((id) => !ids.includes(id)));
    if (hasChanged(...SIDES, "test", "shade")) showMatrix(pair, view);
  }

  address.start();
}

start();
