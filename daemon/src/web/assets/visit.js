// All that the page remembers. A view is drawn from its visit and the daemon's answers, and keeps nothing itself.

import { current, link } from "./route.js";

/** One entry of the browser's history. Going back to it finds everything as it was left. */
export class Visit {
  id = crypto.randomUUID();
  route = current();
  /** The fragment of its entry. */
  address = location.hash;
  /** How many pages of each long list are shown. @type {Map<string, number>} */
  pages = new Map();
  /** The tree's open folders. @type {Set<string>} */
  unfolded = new Set();
  /** The note that is being written. */
  draft = "";
  /** Why the last change to the notes failed. */
  noteError = "";
  /** The generation in which the open symbol was last found. @type {number | undefined} */
  seen;
  /** The name that the open symbol had before it was renamed or moved. */
  formerly = "";
  /** @type {import("./patch.js").Position | undefined} */
  position;

  get root() {
    return this.route.root ?? "";
  }

  /** False from the moment that a link is followed, which is before `hashchange` tells of it. */
  get isCurrent() {
    return this.address === location.hash;
  }

  /** Puts its route into the address. A view may have changed that, as when it follows a rename. */
  saveRoute() {
    history.replaceState(this.id, "", link(this.route));
    this.address = location.hash;
  }

  /** @param {string} list */
  pagesOf(list) {
    return this.pages.get(list) ?? 1;
  }

  /**
   * Changes the visit, and has it drawn again.
   * @param {() => void} change
   */
  update(change) {
    change();
    window.dispatchEvent(new Event("visitchange"));
  }
}

/** @type {Map<string, Visit>} */
const visits = new Map();

export function currentVisit() {
  const known = visits.get(history.state);
  if (known?.isCurrent) return known;
  const visit = new Visit();
  visits.set(visit.id, visit);
  history.replaceState(visit.id, "");
  return visit;
}
