// The two menus that choose a pair, as the macro `pair_menus` of parts.html writes them.

/**
 * A pair is two positions in `names`. `choose` is called with the pair that the user asks for.
 * Returns a function that shows a pair in the menus.
 */
function setUpMenus(names, choose) {
  const menus = SIDES.map(byId);
  const byName = [...names.keys()].sort((one, other) => COLLATOR.compare(names[one], names[other]));
  const chosen = () => menus.map((menu) => Number(menu.value));
  for (const menu of menus) {
    fill(menu, byName.map((position) => new Option(names[position], position)));
    menu.addEventListener("change", () => choose(chosen()));
  }
  byId("swap").addEventListener("click", () => choose(chosen().reverse()));
  return (pair) => menus.forEach((menu, side) => (menu.value = pair[side]));
}

/** A measure's name, as a link to its row. The address is the one that terms.anchor gives. */
function linkToRow({ id, name }) {
  const escaped = (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`;
  const anchor = encodeURIComponent(id).replace(/[!'()*]/g, escaped);
  return element("a", { class: "name", href: `#measure-${anchor}` }, element("bdi", {}, name));
}
