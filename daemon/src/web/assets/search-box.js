// The header's search box.

import { byId } from "./dom.js";
import { current, link } from "./route.js";
import { firstHitLink } from "./views/search.js";

const TYPING_MS = 120;

export const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
let typing = 0;

/** A search makes one entry in the history, not one for each key. */
function showResults() {
  clearTimeout(typing);
  const address = link({ query: searchBox.value.trim() });
  if (current().query) location.replace(address);
  else location.assign(address);
}

/** Asks for itself, since the results on show may be those of an earlier query. */
async function openFirstHit() {
  showResults();
  const { root = "", query } = current();
  if (!query) return;
  // A failure shows in the results.
  const address = await firstHitLink(root, query).catch(() => undefined);
  const isStillWanted = current().query === query && searchBox.value.trim() === query;
  if (!address || !isStillWanted) return;
  searchBox.blur();
  location.assign(address);
}

export function listenToSearch() {
  searchBox.addEventListener("input", () => {
    clearTimeout(typing);
    typing = window.setTimeout(showResults, TYPING_MS);
  });
  searchBox.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter") openFirstHit();
    if (event.key === "Escape") byId("view").focus();
    if (event.key === "ArrowDown") {
      event.preventDefault();
      /** @type {?HTMLElement} */ (document.querySelector("main a.row"))?.focus();
    }
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || document.activeElement?.matches("input, textarea")) return;
    event.preventDefault();
    searchBox.focus();
    searchBox.select();
  });
}
