// Reading what payload.py packed. Numbers arrive rounded, and are only spelt out here.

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

function spelt(mantissa, exponent) {
  if (mantissa === 0) return "0";
  const sign = mantissa < 0 ? "-" : "";
  if (Math.abs(mantissa) === INFINITE) return `${sign}∞`;
  const digits = String(Math.abs(mantissa));
  if (exponent < -3 || exponent >= digits.length) return `${sign}${digits[0]}.${digits.slice(1)}e${exponent}`;
  if (exponent < 0) return `${sign}0.${"0".repeat(-exponent - 1)}${digits}`;
  const fraction = digits.slice(exponent + 1);
  return sign + digits.slice(0, exponent + 1) + (fraction && `.${fraction}`);
}

/** The run. Measures are numbers, by falling AUROC. */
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
    const worse = Math.max(one, other);
    return (worse * (worse - 1)) / 2 + Math.min(one, other);
  }

  /** A number of pairs.tsv as text; null if it is missing there or was left out of the page. */
  text(column, pair) {
    const mantissa = this.arrays[`${column}.mantissa`][pair];
    if (mantissa === undefined || mantissa === MISSING) return null;
    return spelt(mantissa, this.arrays[`${column}.exponent`][pair]);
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

  curve(measure) {
    const { ends, fp, tp, threshold } = this.arrays;
    const points = [];
    let [negatives, positives] = [0, 0];
    for (let i = ends[measure - 1] ?? 0; i < ends[measure]; i++) {
      negatives += fp[i];
      positives += tp[i];
      const [fpr, tpr] = [negatives / this.negatives, positives / this.positives];
      points.push({ fp: negatives, tp: positives, fpr, tpr, along: fpr + tpr, threshold: threshold[i] });
    }
    return points;
  }

  /** The exact curve's true positive rates at the false positive rates of `grid`. */
  onGrid(measure) {
    return this.arrays.gridTpr.subarray(measure * this.grid.length, (measure + 1) * this.grid.length);
  }
}

/** A measure's name, as a link to its row. The address is that of terms.anchor. */
function linked(run, measure) {
  const escaped = (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`;
  const id = encodeURIComponent(run.measures[measure].id).replace(/[!'()*]/g, escaped);
  return element("a", { class: "name", href: `#measure-${id}` }, element("bdi", {}, run.name(measure)));
}

function standing({ status, rejected, equivalent }) {
  if (status === "identical") return "identical";
  if (equivalent) return rejected ? "close" : "equivalent";
  return rejected ? "differ" : "undecided";
}
