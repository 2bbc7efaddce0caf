// The proximity matrix, on a canvas: a million cells are too many for elements.

// A cell takes the first shade whose log10 p it exceeds.
const P_SHADES = [
  { above: Math.log10(0.5), colour: "#08306b", words: "p above 0.5" },
  { above: Math.log10(0.05), colour: "#2171b5", words: "to 0.05" },
  { above: -3, colour: "#85bcdb", words: "to 0.001" },
  { above: -10, colour: "#c3daee", words: "to 1e-10" },
  { above: -50, colour: "#e1ecf6", words: "to 1e-50" },
  { above: -Infinity, colour: "#f7fafd", words: "less" },
];
const VERDICT_COLOURS = {
  identical: "#08402a",
  equivalent: "#17805a",
  close: "#7db9e3",
  undecided: "#eeb03c",
  differ: "#eceff3",
};
const ABSENT = { colour: "#b5b5b5", words: "not in this page" };
// In CSS pixels: the width of the strip in the groups' colours, and the least height of a row with a name.
const STRIP = 9;
const SMALLEST_LABELLED_CELL = 9;

function shadeOf(run, test, mode, pair) {
  const mantissa = run.arrays[`${test}.p_value.mantissa`][pair];
  if (mantissa === undefined) return ABSENT.colour;
  if (mode === "verdict") return VERDICT_COLOURS[run.curveVerdict(test, pair).key];
  const log10 = run.arrays[`${test}.p_value.exponent`][pair] + Math.log10(mantissa / 100);
  return P_SHADES.find(({ above }) => log10 > above + 1e-9).colour;
}

/** A canvas with one pixel for each cell. */
function cellImage(run, test, mode) {
  const size = run.order.length;
  const image = new ImageData(size, size);
  const pixels = new Uint32Array(image.data.buffer);
  const known = new Map();
  const pixel = (colour) => {
    if (!known.has(colour)) {
      const channels = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
      known.set(colour, new Uint32Array(Uint8Array.of(...channels, 255).buffer)[0]);
    }
    return known.get(colour);
  };
  for (let row = 0; row < size; row++) {
    pixels[row * size + row] = pixel(mode === "verdict" ? VERDICT_COLOURS.identical : P_SHADES[0].colour);
    for (let column = 0; column < row; column++) {
      const colour = shadeOf(run, test, mode, run.pairIndex(run.order[row], run.order[column]));
      pixels[row * size + column] = pixels[column * size + row] = pixel(colour);
    }
  }
  const canvas = element("canvas", { width: size, height: size });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function drawLegend(run, test, mode) {
  const verdictShades = run.curveVerdicts.map(({ key, words }) => ({ colour: VERDICT_COLOURS[key], words }));
  const shades = mode === "verdict" ? verdictShades : [...P_SHADES];
  if (!run.outcome(test, run.pairIndex(0, run.order.length - 1))) shades.push(ABSENT);
  const entries = shades.map(({ colour, words }) => {
    const swatch = element("span", { class: "swatch" });
    swatch.style.background = colour;
    return element("li", {}, swatch, words);
  });
  fill(byId("matrix-legend"), entries);
}

function fitted(context, text, width) {
  const letters = [...text].slice(0, 60);
  if (context.measureText(text).width <= width) return text;
  while (letters.length && context.measureText(`${letters.join("")}…`).width > width) letters.pop();
  return `${letters.join("")}…`;
}

/** Draw cells, group strips and, where there is room, names. Returns where the cells lie, in CSS pixels. */
function drawMatrix(run, canvas, image, [row, column]) {
  const size = run.order.length;
  const side = Math.max(canvas.clientWidth, 200);
  const ratio = Math.max(devicePixelRatio, 2);
  canvas.width = canvas.height = Math.round(side * ratio);
  const context = canvas.getContext("2d");
  context.scale(ratio, ratio);
  const room = side * 0.27;
  const labelled = (side - room - STRIP) / size >= SMALLEST_LABELLED_CELL;
  context.font = `${clamp((side - room) / size - 1, 9, 12)}px system-ui, sans-serif`;
  const labels = labelled ? run.order.map((measure) => fitted(context, run.name(measure), room - 6)) : [];
  const start = Math.ceil(STRIP + Math.max(0, ...labels.map((text) => context.measureText(text).width + 6)));
  const cell = (side - start - 2) / size;
  context.imageSmoothingEnabled = cell * ratio < 1;
  context.drawImage(image, start, start, cell * size, cell * size);
  context.textBaseline = "middle";
  run.order.forEach((measure, place) => {
    const at = start + place * cell;
    context.fillStyle = run.groupColours[run.measures[measure].group - 1];
    context.fillRect(start - STRIP, at, STRIP - 3, cell + 0.5);
    context.fillRect(at, start - STRIP, cell + 0.5, STRIP - 3);
    if (!labelled) return;
    context.fillStyle = getComputedStyle(canvas).color;
    context.textAlign = "right";
    context.fillText(labels[place], start - STRIP - 4, at + cell / 2);
    context.save();
    context.rotate(-Math.PI / 2);
    context.textAlign = "left";
    context.fillText(labels[place], STRIP + 4 - start, at + cell / 2);
    context.restore();
  });
  const groups = run.order.map((measure) => run.measures[measure].group);
  for (const group of new Set(groups)) {
    const from = groups.indexOf(group);
    const to = groups.lastIndexOf(group) + 1;
    Object.assign(context, { strokeStyle: "#1b2430", lineWidth: 1 });
    context.strokeRect(start + from * cell, start + from * cell, (to - from) * cell, (to - from) * cell);
  }
  const [x, y] = [column, row].map((place) => start + (place + 0.5) * cell);
  const half = Math.max(cell / 2, 3.5);
  context.fillStyle = "#d55e0080";
  context.fillRect(start, y - 0.5, Math.max(x - half - start, 0), 1);
  context.fillRect(x - 0.5, start, 1, Math.max(y - half - start, 0));
  for (const [colour, width] of [["#fff", 4], ["#d55e00", 2]]) {
    Object.assign(context, { strokeStyle: colour, lineWidth: width });
    context.strokeRect(x - half, y - half, 2 * half, 2 * half);
  }
  return { start, cell };
}

/**
 * Returns a function that shows a view's `test` and `shade`, and marks a pair: the first measure is the row.
 * `onClick` and `onKey` are called with the pair that the user moves to, and `onMenu` with a change of the view.
 */
function setUpMatrix(run, { onClick, onKey, onMenu }) {
  const [canvas, test, mode] = ["matrix", "matrix-test", "matrix-mode"].map(byId);
  const last = run.order.length - 1;
  let image, layout, places, coloured;

  function describe([row, column]) {
    const one = run.order[row];
    const other = run.order[column];
    const pair = run.pairIndex(one, other);
    let words = ABSENT.words;
    if (one === other) words = `the same ${run.noun}`;
    else if (run.outcome(test.value, pair)) {
      words = `${run.pPhrase(test.value, "p_value", pair)}; whole curves: ${run.curveVerdict(test.value, pair).words}`;
    }
    fill(byId("matrix-readout"), named(run.name(one)), " and ", named(run.name(other)), under(words));
  }

  function draw() {
    layout = drawMatrix(run, canvas, image, places);
    describe(places);
  }

  function placesAt(event) {
    const box = canvas.getBoundingClientRect();
    const offsets = [event.clientY - box.top, event.clientX - box.left];
    const found = offsets.map((offset) => Math.floor((offset - layout.start) / layout.cell));
    return found.every((place) => place >= 0 && place <= last) ? found : null;
  }

  const pairAt = (cell) => cell.map((place) => run.order[clamp(place, 0, last)]);
  canvas.addEventListener("pointermove", (event) => describe(placesAt(event) ?? places));
  canvas.addEventListener("pointerleave", () => describe(places));
  canvas.addEventListener("click", (event) => onClick(pairAt(placesAt(event) ?? places)));
  canvas.addEventListener("keydown", (event) => {
    const page = Math.ceil(last / 10);
    const move = {
      ArrowUp: [-1, 0],
      ArrowDown: [1, 0],
      ArrowLeft: [0, -1],
      ArrowRight: [0, 1],
      PageUp: [-page, 0],
      PageDown: [page, 0],
      Home: [0, -last],
      End: [0, last],
    }[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    onKey(pairAt([places[0] + move[0], places[1] + move[1]]));
  });
  fill(test, run.tests.map((name) => new Option(name)));
  test.addEventListener("change", () => onMenu({ test: test.value }));
  mode.addEventListener("change", () => onMenu({ shade: mode.value }));
  onResize(canvas.parentElement, draw);
  // The names are painted, and so do not follow a change of theme or paper by themselves.
  for (const medium of ["(prefers-color-scheme: dark)", "print"]) matchMedia(medium).addEventListener("change", draw);

  return (pair, view) => {
    test.value = run.tests.includes(view.test) ? view.test : run.tests[0];
    mode.value = view.shade === "verdict" ? "verdict" : "p";
    if (coloured !== test.value + mode.value) {
      coloured = test.value + mode.value;
      image = cellImage(run, test.value, mode.value);
      drawLegend(run, test.value, mode.value);
    }
    places = pair.map((measure) => run.order.indexOf(measure));
    draw();
  };
}
