// Shows the page that the address's hash names.

import { fill, h, heading, link } from "./dom.js";

let routes = [];
let turn = 0;

/** Each route is a pattern and a function that takes its groups and gives the page's content. */
export function startRouter(table) {
  routes = table;
  addEventListener("hashchange", () => {
    document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
    show(true);
  });
  show(true);
}

export function go(path) {
  if (location.hash === `#/${path}`) return refresh();
  location.hash = `#/${path}`;
}

/** Draws the page anew, and leaves the keyboard's focus where it was. */
export const refresh = () => show(false);

async function show(arriving) {
  const [mine, path] = [++turn, location.hash.slice(2)];
  let content;
  try {
    const [pattern, page] = routes.find(([each]) => each.test(path)) ?? [];
    if (!page) throw new Error("There is no page at this address.");
    content = await page(...path.match(pattern).slice(1));
  } catch (error) {
    content = [heading([], "This page cannot be shown"), h("p.problem", error.message), link(".button", "All players", "")];
  }
  if (mine !== turn) return;
  const [main, focused] = [document.querySelector("main"), document.activeElement];
  const inPage = main.contains(focused) || focused === document.body;
  fill(main, content);
  if (arriving) scrollTo(0, 0);
  const again = !arriving && focused.id && document.getElementById(focused.id);
  if (arriving || inPage) (again || main.querySelector("h1")).focus({ preventScroll: true });
}
