// Building elements. Text only ever goes in as text nodes, so a name cannot become markup.

const byId = (id) => document.getElementById(id);

/** Replace a node's children. Arrays are flattened; false, null and undefined are skipped. */
function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

function setAttributes(node, attributes) {
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return node;
}

function element(tag, attributes = {}, ...children) {
  return fill(setAttributes(document.createElement(tag), attributes), children);
}

function shape(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(setAttributes(node, attributes), children);
}

/** Fill the {fields} of a sentence that was written in Python. A field is a text or a node. */
function sentence(template, fields) {
  return template.split(/\{(\w+)\}/).map((part, at) => {
    if (at % 2 === 0) return part;
    return fields[part] instanceof Node ? fields[part].cloneNode(true) : fields[part];
  });
}

const named = (text) => element("bdi", { class: "name" }, text);
const under = (...children) => element("span", { class: "under" }, children);
const pill = ({ tone, words }) => element("span", { class: `pill ${tone}` }, words);
const whole = (number) => Math.round(number).toLocaleString("en-US");
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** A head row. The first `textColumns` columns hold text, and the others numbers. */
function tableHead(titles, textColumns = 1) {
  const cells = titles.map((title, at) =>
    element("th", { scope: "col", class: at < textColumns ? "" : "number" }, title),
  );
  return element("thead", {}, element("tr", {}, cells));
}

/** The frame in which a wide table scrolls, as the macro `table` of parts.html writes it. */
function scrolling(label, table) {
  return element("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": label }, table);
}

function onResize(node, redraw) {
  let width = node.clientWidth;
  new ResizeObserver(() => {
    if (node.clientWidth === width) return;
    width = node.clientWidth;
    requestAnimationFrame(redraw);
  }).observe(node);
}

/** Show the parts of the page that need JavaScript, in place of the note that says so. */
function showScriptedParts() {
  for (const part of document.querySelectorAll(".scripted")) part.hidden = false;
  byId("unscripted")?.remove();
}
