// The one-page safety guide, to read and to print.

import { button, find, h, heading } from "../dom.js";

/** @type {Page} */
export async function safetyPage() {
  const text = await (await fetch("safety.html")).text();
  const guide = new DOMParser().parseFromString(text, "text/html").body;
  const title = find(guide, "h1");
  title.remove();
  return [
    heading(
      [],
      title.textContent,
      button(".unprinted", "Print", () => print()),
    ),
    h("article.card.guide", [...guide.children]),
  ];
}
