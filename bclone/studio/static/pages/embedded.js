// A report inside a page, with buttons to print it and to keep it.

import { button, downloadLink, fill, h } from "../dom.js";

/** @type {(title: string, path: string, fileName: string, ...more: Content[]) => HTMLElement} */
export function embeddedReport(title, path, fileName, ...more) {
  const waiting = h("p.aside", { role: "status" }, "Drawing…");
  /** @type {HTMLIFrameElement} */
  const frame = h("iframe", { title, src: `/api/${path}`, onload });
  function onload() {
    const page = frame.contentDocument;
    if (page?.contentType !== "text/html") {
      const text = page?.querySelector("pre")?.textContent ?? "";
      const why = text.startsWith("{") ? JSON.parse(text).detail : "";
      return fill(waiting, h(".problem", `The report cannot be shown. ${why}`));
    }
    waiting.hidden = true;
    const fitHeight = () => (frame.style.height = `${Math.ceil(page.body.getBoundingClientRect().height) + 2}px`);
    const inside = /** @type {typeof window} */ (page.defaultView);
    new inside.ResizeObserver(fitHeight).observe(page.body);
    fitHeight();
    // A file that is dropped on the report is meant for the studio. The browser would open it in a new tab.
    for (const type of /** @type {const} */ (["dragover", "drop"]))
      inside.addEventListener(type, (event) => {
        const outside = new DragEvent(type, { dataTransfer: event.dataTransfer, bubbles: true, cancelable: true });
        if (!frame.dispatchEvent(outside)) event.preventDefault();
      });
  }
  const buttons = h(
    ".row",
    more,
    button("", "Print", () => frame.contentWindow?.print()),
    downloadLink("Save as a file", path, fileName),
  );
  return h("section.card", h(".spread", h("h2", title), buttons), waiting, frame);
}
