// The view in the address, as #place?key=value, so that it survives a reload and can be sent.

class Address {
  /** `defaults` holds every key. `show` is called with the whole view, and the keys that changed. */
  constructor(defaults, show) {
    Object.assign(this, { defaults, show, view: {}, place: "" });
  }

  /** A link changes only what it names; an address that we wrote, met again in the history, is complete. */
  follow() {
    const [place, query] = location.hash.slice(1).split("?");
    const given = [...new URLSearchParams(query)].filter(([key]) => Object.hasOwn(this.defaults, key));
    const kept = history.state ? {} : this.view;
    const toMeasure = !history.state && place.startsWith("measure-") && { search: "" };
    this.set({ ...this.defaults, ...kept, ...toMeasure, ...Object.fromEntries(given) }, place);
    const target = byId(place);
    document.querySelector(".sought")?.classList.remove("sought");
    if (!target) return;
    target.classList.add("sought");
    target.closest("details")?.setAttribute("open", "");
    target.scrollIntoView();
    // The next Tab then starts from here.
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }

  set(changes, place = this.place) {
    const changed = new Set(Object.keys(changes).filter((key) => changes[key] !== this.view[key]));
    Object.assign(this, { place, view: { ...this.view, ...changes } });
    this.show(this.view, changed);
    const isOwn = (key) => this.view[key] !== this.defaults[key];
    // A link to a pair names both, whatever the defaults of the page that it is opened in.
    const hasPair = SIDES.some(isOwn);
    const written = Object.entries(this.view).filter(([key]) => isOwn(key) || (hasPair && SIDES.includes(key)));
    const query = String(new URLSearchParams(written));
    if (place || query) history.replaceState("complete", "", `#${place}${query && "?"}${query}`);
  }
}
