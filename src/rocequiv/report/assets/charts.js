// A pair's two ROC curves, and their difference.

const RATE_TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1];
const MARGIN = { left: 58, right: 10, top: 8, bottom: 36 };
const KEY_STEP = 0.02;
const tprName = (run) => (run.aboutWords ? "true positive rate" : "sensitivity");

/** Clear a chart and draw its axes, with the untested false positive rates shaded. */
function drawAxes(run, svg, aspect, yTicks, yLabel, tested) {
  const width = Math.max(svg.clientWidth, 260);
  const height = Math.round(Math.max(Math.min(width, 520) * aspect, 140));
  const low = yTicks[0];
  const high = yTicks.at(-1);
  const right = width - MARGIN.right;
  const bottom = height - MARGIN.bottom;
  const x = (rate) => MARGIN.left + rate * (right - MARGIN.left);
  const y = (value) => bottom - ((value - low) / (high - low)) * (bottom - MARGIN.top);
  const path = (points) => "M" + points.map(([u, v]) => `${x(u).toFixed(1)} ${y(v).toFixed(1)}`).join("L");
  const line = (kind, ...points) => shape("path", { class: kind, d: path(points) });
  const label = (text, anchor, place) => shape("text", { "text-anchor": anchor, ...place }, String(text));
  const untested = tested ? [[0, tested[0]], [tested[1], 1]] : [];
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  fill(
    svg,
    untested.map(([from, to]) => line("untested", [from, low], [to, low], [to, high], [from, high])),
    RATE_TICKS.map((t) => [line("grid", [t, low], [t, high]), label(t, "middle", { x: x(t), y: bottom + 15 })]),
    yTicks.map((t) => [line("grid", [0, t], [1, t]), label(t, "end", { x: MARGIN.left - 5, y: y(t) + 4 })]),
    label(run.aboutWords ? "False positive rate" : "1 − specificity", "middle", { x: x(0.5), y: height - 4 }),
    label(yLabel, "middle", { transform: `translate(10 ${y((low + high) / 2)}) rotate(-90)` }),
  );
  return { x, y, path, line };
}

function roundedUp(value) {
  const power = Math.floor(Math.log10(value));
  return [1, 2, 5, 10].map((step) => Number(`${step}e${power}`)).find((limit) => limit >= value);
}

function drawDifference(run, [first, second], tested) {
  // From the exact curves: thinned ones would show a gap of their own making.
  const one = run.onGrid(first);
  const other = run.onGrid(second);
  const gaps = run.grid.map((fpr, i) => [fpr, one[i] - other[i]]);
  const reach = roundedUp(Math.max(0.001, ...gaps.map(([, gap]) => Math.abs(gap))));
  const svg = byId("difference");
  const { line } = drawAxes(run, svg, 0.3, [-reach, 0, reach], "First − second", tested);
  svg.append(line("guide", [0, 0], [1, 0]), line("gap", [0, 0], ...gaps, [1, 0]));
  fill(
    byId("difference-note"),
    `The difference in ${tprName(run)} is taken at ${run.grid.length} points; its scale depends on the pair.`,
    tested && ` The statistic of ${run.tests[0]} leaves out the shaded rates.`,
  );
}

/** The threshold in full: a rounded one would give other rates. */
function ruleText(run, measure, point) {
  if (point.fp + point.tp === 0) return `no ${run.item} is called positive`;
  if (Number.isNaN(point.threshold)) return `every ${run.item}, even with a missing score`;
  return `score ${run.measures[measure].isLower ? "≤" : "≥"} ${String(point.threshold).replace("Infinity", "∞")}`;
}

function ratesText(run, { fp, tp, fpr, tpr }) {
  const rates = run.aboutWords
    ? `TPR ${tpr.toFixed(4)}, FPR ${fpr.toFixed(4)}`
    : `sensitivity ${tpr.toFixed(4)}, specificity ${(1 - fpr).toFixed(4)}`;
  const called = fp + tp;
  if (called === 0) return rates;
  const counts = `${run.isSample ? "about " : ""}${whole(tp)} of ${whole(called)}`;
  return `${rates}, ${run.aboutWords ? "precision" : "PPV"} ${(tp / called).toFixed(4)} (${counts})`;
}

/** Returns a function that draws a pair. A place on the curves is given by FPR + TPR, from 0 to 2. */
function setUpCharts(run) {
  const svg = byId("curves");
  let chosen, tested, curves, scale, markers;
  let along = 0.5;

  function mark() {
    const lines = curves.map((curve, side) => {
      const point = curve.reduce((a, b) => (Math.abs(b.along - along) < Math.abs(a.along - along) ? b : a));
      setAttributes(markers[side], { cx: scale.x(point.fpr), cy: scale.y(point.tpr) });
      const rule = [named(run.name(chosen[side])), ": ", ruleText(run, chosen[side], point)];
      return element("p", { class: SIDES[side] }, element("span", { class: "key" }), rule, under(ratesText(run, point)));
    });
    fill(byId("curves-readout"), lines);
  }

  function draw() {
    scale = drawAxes(run, svg, 0.66, RATE_TICKS, capitalised(tprName(run)), tested);
    markers = SIDES.map((side) => shape("circle", { class: side, r: 4 }));
    const lines = curves.map((curve, side) =>
      shape("path", { class: `curve ${SIDES[side]}`, d: scale.path(curve.map(({ fpr, tpr }) => [fpr, tpr])) }),
    );
    svg.append(scale.line("guide", [0, 0], [1, 1]), ...lines, ...markers);
    drawDifference(run, chosen, tested);
    mark();
  }

  for (const type of ["pointermove", "pointerdown"]) {
    svg.addEventListener(type, (event) => {
      const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
      const share = (place, to) => clamp((place - to(0)) / (to(1) - to(0)), 0, 1);
      along = share(at.x, scale.x) + share(at.y, scale.y);
      mark();
    });
  }
  svg.addEventListener("keydown", (event) => {
    const places = curves.flat().map((point) => point.along);
    const step = event.shiftKey ? 1e-12 : KEY_STEP;
    const next = {
      ArrowRight: Math.min(2, ...places.filter((place) => place > along + step)),
      ArrowLeft: Math.max(0, ...places.filter((place) => place < along - step)),
      Home: 0,
      End: 2,
    }[event.key];
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    along = next;
    mark();
  });
  onResize(svg.parentElement, draw);

  return (pair) => {
    chosen = pair;
    curves = pair.map((measure) => run.curve(measure));
    tested = pair[0] === pair[1] ? null : trimmedRange(run, run.tests[0], run.pairIndex(...pair))?.map(Number);
    draw();
  };
}
