// Building elements. Text only ever goes in as text nodes, so a name cannot become markup.

const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return fill(node, children);
}

/** Replace a node's children. Arrays are flattened; false, null and undefined are passed over. */
function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function shape(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const named = (text) => element("bdi", { class: "name" }, text);
const under = (...children) => element("span", { class: "under" }, children);
const whole = (number) => number.toLocaleString("en-US");
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** A head row from [text, class] entries. */
function tableHead(columns) {
  const cells = columns.map(([text, kind = ""]) => element("th", { scope: "col", class: kind }, text));
  return element("thead", {}, element("tr", {}, cells));
}

function onResize(node, redraw) {
  let width = node.clientWidth;
  new ResizeObserver(() => {
    if (node.clientWidth === width) return;
    width = node.clientWidth;
    requestAnimationFrame(redraw);
  }).observe(node);
}
