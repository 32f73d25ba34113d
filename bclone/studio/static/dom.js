// Building pages. Strings always become text nodes, so nothing that a user typed can become markup.

import { messageOf } from "./api.js";

const toasts = find(document, "#toast");

/**
 * An element that must be there.
 * @type {<Selector extends string>(within: ParentNode, selector: Selector) => ElementOf<Selector>}
 */
export function find(within, selector) {
  const element = within.querySelector(selector);
  if (!element) throw new Error(`This is a fault in bclone: the page has no ${selector}.`);
  return /** @type {any} */ (element);
}

/**
 * Makes an element: h("a.button.primary", { href }, "text", child, [more])
 * @template {string} Selector
 * @param {Selector} selector
 * @param {Properties<ElementOf<Selector>> | Content} [first]
 * @param {Content[]} content
 * @returns {ElementOf<Selector>}
 */
export function h(selector, first, ...content) {
  const [tag, ...classes] = selector.split(".");
  /** @type {any} */
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  const hasProperties = first?.constructor === Object;
  fill(element, !hasProperties && /** @type {Content} */ (first), content);
  for (const [name, value] of Object.entries(hasProperties ? first : {})) {
    if (value === undefined) continue;
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  return element;
}

/**
 * The same for a picture: svg("circle", { r: 2 }, child)
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {Content[]} content
 */
export function svg(tag, attributes = {}, ...content) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  fill(element, content);
  return element;
}

/** @param {HTMLCanvasElement} canvas */
export const penOf = (canvas) => /** @type {Pen} */ (canvas.getContext("2d"));

/**
 * Where the pointer is, in the picture's own units.
 * @type {(picture: SVGSVGElement, event: PointerEvent) => Point}
 */
export function pointerIn(picture, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM()?.inverse());
  return [x, y];
}

/** @type {(element: Element, ...content: Content[]) => void} */
export function fill(element, ...content) {
  const parts = /** @type {any[]} */ (content).flat(Infinity);
  element.replaceChildren(...parts.filter((each) => each || each === 0));
}

/**
 * A second click does nothing while the first is still at work.
 * @param {string} kind
 * @param {Content} label
 * @param {(event: MouseEvent) => unknown} action
 * @param {Properties<HTMLButtonElement>} properties
 */
export function button(kind, label, action, properties = {}) {
  let busy = false;
  /** @param {MouseEvent} event */
  async function onclick(event) {
    if (busy) return;
    busy = true;
    try {
      await action(event);
    } catch (error) {
      complain(messageOf(error));
    }
    busy = false;
  }
  return h(/** @type {"button"} */ (`button${kind}`), { type: "button", onclick, ...properties }, label);
}

/** @type {(kind: string, label: Content, path: string) => HTMLElement} */
export const link = (kind, label, path) => h(/** @type {"a"} */ (`a${kind}`), { href: `#/${path}` }, label);
/** @type {(label: string, path: string, name?: string) => HTMLElement} */
export const downloadLink = (label, path, name = "") => h("a.button", { href: `/api/${path}`, download: name }, label);
/** @type {(label: string, control: Content, hint?: string) => HTMLElement} */
export const field = (label, control, hint) => h("label.field", h("span", label), control, hint && h(".aside", hint));

/** @type {(options: Record<string, string>, properties?: Properties<HTMLSelectElement>) => HTMLSelectElement} */
export function select(options, properties) {
  return h(
    "select",
    properties,
    Object.entries(options).map(([value, label]) => h("option", { value }, label)),
  );
}

/**
 * It starts empty unless `chosen` is among them, so that nothing goes to a player by oversight.
 * @type {(codes: Record<string, string>, name: string, chosen?: string) => HTMLSelectElement}
 */
export function playerSelect(codes, name, chosen = "") {
  const list = select(codes, { name, required: true });
  list.prepend(h("option", { value: "" }, "Choose a player"));
  list.value = chosen in codes ? chosen : "";
  return list;
}

/**
 * The value that is chosen among radio buttons.
 * @param {ParentNode} group
 */
export const chosenIn = (group) => find(group, "input:checked").value;

/**
 * @param {string} legend
 * @param {string} name
 * @param {Record<string, string>} options
 * @param {string} chosen
 */
export function choices(legend, name, options, chosen, disabled = false) {
  /** @type {(option: [string, string]) => Content} */
  const each = ([value, label]) =>
    h("label.choice", h("input", { type: "radio", name, value, checked: value === chosen, disabled }), label);
  return h("fieldset", h("legend", legend), h(".row", Object.entries(options).map(each)));
}

/** @type {(headings: string[], rows: Content[][]) => HTMLElement} */
export function table(headings, rows) {
  const head = h(
    "tr",
    headings.map((text) => (text ? h("th", { scope: "col" }, text) : h("td"))),
  );
  /** @type {(content: Content, index: number) => Content} */
  const cell = (content, index) => h("td", { "data-label": headings[index + 1] || undefined }, content);
  const body = rows.map(([first, ...cells]) => h("tr", h("th", { scope: "row" }, first), cells.map(cell)));
  // On a phone, each row of a wide table becomes a block.
  return h(".scroll", h(headings.length > 2 ? "table.stacking" : "table", h("thead", head), h("tbody", body)));
}

/**
 * `submit` takes the fields by name. What it throws appears in the form, which keeps what was typed.
 * @param {Content} content
 * @param {Content} buttons
 * @param {(fields: Record<string, any>) => unknown} submit
 */
export function form(content, buttons, submit) {
  const problem = h(".problem", { role: "alert" });
  let busy = false;
  /** @param {SubmitEvent & { target: HTMLFormElement }} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await submit(Object.fromEntries(new FormData(event.target)));
      fill(problem);
    } catch (error) {
      fill(problem, messageOf(error));
    }
    busy = false;
  }
  return h("form", { onsubmit }, content, problem, h(".actions", buttons));
}

/** @type {(kind: string, title: string, ...content: Content[]) => HTMLDialogElement} */
export function modal(kind, title, ...content) {
  const dialog = h(/** @type {"dialog"} */ (`dialog${kind}`), { "aria-label": title }, content);
  dialog.addEventListener("close", () => {
    if (dialog.contains(toasts)) raiseToasts();
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {string} title
 * @param {Content} content
 * @param {string} confirm
 * @param {(fields: Record<string, any>) => unknown} submit
 */
export function ask(title, content, confirm, submit, kind = ".primary") {
  const buttons = [h(`button${kind}`, confirm), button("", "Cancel", () => dialog.close())];
  const dialog = modal(
    "",
    title,
    h("h2", title),
    form(content, buttons, async (fields) => {
      await submit(fields);
      dialog.close();
    }),
  );
}

/** @param {string} text */
export function complain(text) {
  const close = h(
    ".actions",
    button(".primary", "OK", () => dialog.close()),
  );
  const dialog = modal("", "That did not work", h("h2", "That did not work"), h("p", { role: "alert" }, text), close);
}

/** Whatever lies outside an open dialog is behind it, and cannot be clicked. */
function raiseToasts() {
  const top = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (toasts.parentNode !== top) top.append(toasts);
}

/**
 * With `undo` it stays until it is closed or replaced, so that nobody has to hurry.
 * @type {(text: string, undo?: () => unknown) => HTMLElement}
 */
export function toast(text, undo) {
  raiseToasts();
  const undoing =
    undo &&
    button("", "Undo", async () => {
      await undo();
      toast("Undone.");
    });
  /** @type {HTMLElement} */
  const note = h(
    "",
    h("span", text),
    undoing,
    button("", "Close", () => note.remove()),
  );
  fill(toasts, note);
  if (!undo) setTimeout(() => note.remove(), 5000);
  return note;
}

/**
 * @param {string[][]} crumbs
 * @param {Content} title
 * @param {Content[]} beside
 */
export function heading(crumbs, title, ...beside) {
  document.title = `${Array.isArray(title) ? title[0] : title} – bclone studio`;
  const trail = crumbs.map(([label, path]) => link("", label, path));
  return [
    trail.length > 0 && h("nav.crumbs", { "aria-label": "Back" }, trail),
    h(".spread", h("h1", { tabIndex: -1 }, title), h(".row", beside)),
  ];
}
