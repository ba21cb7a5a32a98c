// Drawing again without disturbing the reader. Elements that stay are kept, and with them the focus, the scroll
// position and what has been typed.

import { listenersOf, setListeners } from "./dom.js";

/** @typedef {{page: number, panes: number[][], focus?: string}} Position */

const PANES = ".source, .scroll, .graph";
const FOCUSABLE = "a, button, input, textarea, select, summary, [tabindex]";

/**
 * Nodes with the same key stand for the same thing. A link is the same when only its line has moved.
 * @param {Node} node
 */
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const address = node.getAttribute("href")?.replace(/&(line|at)=\d+/g, "");
  return `${node.nodeName} ${node.getAttribute("data-key") ?? address ?? node.classList[0]}`;
}

/**
 * @param {Element} parent
 * @param {string | undefined} key
 */
function focusByKey(parent, key) {
  const found = [...parent.querySelectorAll(FOCUSABLE)].find((element) => keyOf(element) === key);
  /** @type {HTMLElement} */ (found ?? parent).focus({ preventScroll: true });
}

/**
 * Makes the children of `parent` like `wanted`.
 * @param {Element} parent
 * @param {Node[]} wanted
 */
export function patch(parent, wanted) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const hadFocus = parent.contains(focused);
  patchChildren(parent, wanted);
  if (!hadFocus || document.activeElement === focused) return;
  if (focused.isConnected) focused.focus({ preventScroll: true });
  else focusByKey(parent, keyOf(focused));
}

/**
 * @param {Element} parent
 * @param {Node[]} wanted
 */
function patchChildren(parent, wanted) {
  const unmatched = Map.groupBy([...parent.childNodes].reverse(), keyOf);
  const children = wanted.map((node) => {
    const old = unmatched.get(keyOf(node))?.pop();
    if (old) patchNode(old, node);
    return old ?? node;
  });
  for (const node of [...unmatched.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * @param {Node} old
 * @param {Node} wanted
 */
function patchNode(old, wanted) {
  if (!(old instanceof Element && wanted instanceof Element)) {
    if (old.nodeValue !== wanted.nodeValue) old.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) {
    // Whether a `details` is open is up to the reader.
    if (!wanted.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  setListeners(old, listenersOf(wanted));
  patchChildren(old, [...wanted.childNodes]);
}

/**
 * @param {Element} view
 * @returns {Position}
 */
export function positionIn(view) {
  const panes = [...view.querySelectorAll(PANES)].map((pane) => [pane.scrollLeft, pane.scrollTop]);
  return { page: scrollY, panes, focus: keyOf(document.activeElement ?? view) };
}

/**
 * @param {Element} view
 * @param {Position} position
 */
export function restorePosition(view, { page, panes, focus }) {
  view.querySelectorAll(PANES).forEach((pane, index) => {
    const [left, top] = panes[index] ?? [0, 0];
    pane.scrollTo(left, top);
  });
  scrollTo(0, page);
  focusByKey(view, focus);
}
