// Shows the page that the address's hash names.

import { messageOf } from "./api.js";
import { fill, find, h, heading, link } from "./dom.js";

/** @type {[RegExp, Page][]} */
let routes = [];
/** The page on the screen, and the latest that was asked for. They differ while that one loads. */
let shown = new AbortController();
let latest = shown;

/**
 * Shows a page now, and whenever the address changes.
 * @param {[RegExp, Page][]} table
 */
export function startRouter(table) {
  routes = table;
  addEventListener("hashchange", () => {
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    show(true);
  });
  show(true);
}

/** @param {string} path */
export function go(path) {
  if (location.hash === `#/${path}`) return refresh();
  location.hash = `#/${path}`;
}

/** Draws the page anew, and leaves the keyboard's focus where it was. */
export const refresh = () => show(false);

/** @param {boolean} arriving */
async function show(arriving) {
  if (latest !== shown) latest.abort();
  const page = new AbortController();
  latest = page;
  const content = await contentAt(location.hash.slice(2), page.signal).catch((error) => {
    page.abort();
    return [
      heading([], "This page cannot be shown"),
      h("p.problem", messageOf(error)),
      link(".button", "All players", ""),
    ];
  });
  if (page !== latest) return;
  shown.abort();
  shown = page;
  const main = find(document, "main");
  const focused = document.activeElement;
  const inPage = main.contains(focused) || focused === document.body;
  fill(main, content);
  if (arriving) scrollTo(0, 0);
  const again = !arriving && focused?.id && document.getElementById(focused.id);
  if (arriving || inPage) (again || find(main, "h1")).focus({ preventScroll: true });
}

/** @type {(path: string, signal: AbortSignal) => Promise<Content>} */
async function contentAt(path, signal) {
  for (const [pattern, page] of routes) {
    const match = path.match(pattern);
    if (match) return page(signal, ...match.slice(1));
  }
  throw new Error("There is no page at this address.");
}
