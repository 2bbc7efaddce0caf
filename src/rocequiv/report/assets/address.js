// The view is kept in the address, as #place?key=value. So it survives a reload, and can be sent.

const SIDES = ["first", "second"];
// The state of a history entry that this code wrote. Such an address describes the whole view.
const OWN_ENTRY = "own";

class Address {
  /** `defaults` holds every key of the view. `show` is called with the view, and the set of changed keys. */
  constructor(defaults, show) {
    this.defaults = defaults;
    this.show = show;
    this.view = {};
    this.place = "";
  }

  /** Show what the address asks for, and from now on follow links, Back and Forward. */
  start() {
    this.#apply(location.hash, this.defaults);
    this.#write("replaceState");
    this.#goToPlace();
    document.addEventListener("click", (event) => this.#followLink(event));
    addEventListener("popstate", () => this.#followHistory());
  }

  /** A choice that Back should undo, such as another pair. */
  choose(changes, place) {
    this.#update(changes, place);
    this.#write("pushState");
  }

  /** A small step that Back should skip, such as one letter of a search. */
  adjust(changes, place) {
    this.#update(changes, place);
    this.#write("replaceState");
  }

  /** The browser would ignore a link to the current address, so every link within the page is handled here. */
  #followLink(event) {
    const link = event.target.closest('a[href^="#"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    const fragment = link.getAttribute("href");
    // A search could hide the row that the link leads to.
    const clearsSearch = fragment.startsWith("#measure-") && "search" in this.view;
    this.#apply(fragment, clearsSearch ? { ...this.view, search: "" } : this.view);
    this.#write("pushState", { evenIfSame: true });
    this.#goToPlace();
  }

  #followHistory() {
    this.#apply(location.hash, this.defaults);
    // On Back and Forward the browser restores the scroll position. Any other address was typed.
    if (history.state === OWN_ENTRY) return;
    this.#write("replaceState");
    this.#goToPlace();
  }

  #apply(fragment, base) {
    const [place, query] = fragment.slice(1).split("?");
    const given = [...new URLSearchParams(query)].filter(([key]) => Object.hasOwn(this.defaults, key));
    this.#update({ ...base, ...Object.fromEntries(given) }, place);
  }

  #update(changes, place) {
    const changed = new Set(Object.keys(changes).filter((key) => changes[key] !== this.view[key]));
    this.place = place;
    this.view = { ...this.view, ...changes };
    this.show(this.view, changed);
  }

  #write(method, { evenIfSame = false } = {}) {
    const isChosen = (key) => this.view[key] !== this.defaults[key];
    // An address names both of a pair, because another run's page may have other defaults.
    const hasPair = SIDES.some(isChosen);
    const written = Object.entries(this.view).filter(([key]) => isChosen(key) || (hasPair && SIDES.includes(key)));
    const query = String(new URLSearchParams(written));
    const fragment = query ? `#${this.place}?${query}` : `#${this.place}`;
    if (method === "pushState" && fragment === location.hash && !evenIfSame) return;
    history[method](OWN_ENTRY, "", fragment === "#" ? location.href.split("#")[0] : fragment);
  }

  #goToPlace() {
    const target = this.place && byId(this.place);
    if (target) reveal(target);
  }
}
