// Reading what payload.py packed. Numbers arrive rounded, and are only turned into text here.

const ARRAY_TYPES = {
  uint8: Uint8Array,
  int16: Int16Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};
const INFINITE = 32767;
const MISSING = -32768;
const STATUS_BITS = 7;

async function unpack([type, text]) {
  const binary = atob(text);
  const deflated = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) deflated[i] = binary.charCodeAt(i);
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const width = ARRAY_TYPES[type].BYTES_PER_ELEMENT;
  const count = planes.length / width;
  const bytes = new Uint8Array(planes.length);
  for (let plane = 0; plane < width; plane++) {
    for (let i = 0; i < count; i++) bytes[i * width + plane] = planes[plane * count + i];
  }
  return new ARRAY_TYPES[type](bytes.buffer);
}

/** A number from the mantissa and the exponent that digits.py gave it. */
function numberText(mantissa, exponent) {
  if (mantissa === 0) return "0";
  const sign = mantissa < 0 ? "-" : "";
  if (Math.abs(mantissa) === INFINITE) return `${sign}∞`;
  const digits = String(Math.abs(mantissa));
  if (exponent < -3 || exponent >= digits.length) return `${sign}${digits[0]}.${digits.slice(1)}e${exponent}`;
  if (exponent < 0) return `${sign}0.${"0".repeat(-exponent - 1)}${digits}`;
  const fraction = digits.slice(exponent + 1);
  return sign + digits.slice(0, exponent + 1) + (fraction && `.${fraction}`);
}

function negated(text) {
  if (text === "0") return text;
  return text.startsWith("-") ? text.slice(1) : `-${text}`;
}

/** The run. Measures are numbered by falling AUROC, and pairs as in overview.py. */
class Run {
  static async load() {
    const run = Object.assign(new Run(), JSON.parse(byId("payload").textContent));
    const entries = Object.entries(run.arrays).map(async ([key, packed]) => [key, await unpack(packed)]);
    run.arrays = Object.fromEntries(await Promise.all(entries));
    return run;
  }

  name(measure) {
    return this.measures[measure].name;
  }

  pairIndex(one, other) {
    const later = Math.max(one, other);
    return (later * (later - 1)) / 2 + Math.min(one, other);
  }

  /** The result tables give a pair in alphabetical order, as a and b. */
  isAlphabetical(first, second) {
    return this.measures[first].alphabetical < this.measures[second].alphabetical;
  }

  /** A number of pairs.tsv or differences.tsv as text; null if it is missing there or was left out of the page. */
  text(column, pair) {
    const mantissa = this.arrays[`${column}.mantissa`][pair];
    if (mantissa === undefined || mantissa === MISSING) return null;
    return numberText(mantissa, this.arrays[`${column}.exponent`][pair]);
  }

  /** A number that the tables give as a minus b, as the first minus the second. */
  signed(column, first, second) {
    const text = this.text(column, this.pairIndex(first, second));
    return text === null || this.isAlphabetical(first, second) ? text : negated(text);
  }

  /** A criterion's difference with its limits, as texts; null if they were left out of the page. */
  difference(criterion, first, second) {
    const [value, ...limits] = ["difference", "low", "high"].map((column) =>
      this.signed(`${criterion}.${column}`, first, second),
    );
    const [low, high] = this.isAlphabetical(first, second) ? limits : limits.toReversed();
    return value === null ? null : { value, low, high };
  }

  curveVerdict(test, pair) {
    return this.curveVerdicts[this.arrays[`${test}.verdict`][pair]];
  }

  /** A test's status and decisions for a pair; null if they were left out of the page. */
  outcome(test, pair) {
    const bits = this.arrays[`${test}.flags`][pair];
    if (bits === undefined) return null;
    const [status, meaning] = this.statuses[bits & STATUS_BITS];
    const outcome = { status, meaning };
    for (const flag in this.flags) outcome[flag] = Boolean(bits & this.flags[flag]);
    return outcome;
  }

  /** One of p_value, p_holm, p_bh, p_ab and p_ba as text. */
  p(test, column, pair) {
    const text = this.text(`${test}.${column}`, pair);
    const bound = { p_ab: "ab_at_most", p_ba: "ba_at_most" }[column] ?? "at_most";
    return text && this.outcome(test, pair)[bound] && Number(text) < 1 ? `at most ${text}` : text;
  }

  pPhrase(test, column, pair) {
    const text = this.p(test, column, pair);
    return text.startsWith("at most") ? `p ${text}` : `p = ${text}`;
  }

  /** The points of a measure's curve. `along` runs from 0 to 2. */
  curve(measure) {
    const { ends, fp, tp, threshold } = this.arrays;
    const points = [];
    let negatives = 0;
    let positives = 0;
    for (let i = ends[measure - 1] ?? 0; i < ends[measure]; i++) {
      negatives += fp[i];
      positives += tp[i];
      const fpr = negatives / this.negatives;
      const tpr = positives / this.positives;
      points.push({ fp: negatives, tp: positives, fpr, tpr, along: fpr + tpr, threshold: threshold[i] });
    }
    return points;
  }

  /** The exact curve's true positive rates at the false positive rates of `grid`. */
  onGrid(measure) {
    return this.arrays.gridTpr.subarray(measure * this.grid.length, (measure + 1) * this.grid.length);
  }
}
