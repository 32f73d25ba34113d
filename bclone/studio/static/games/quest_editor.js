// Drawing a map. Its text is the map, and painting a tile edits that text.

import { post } from "../api.js";
import { ask, button, field, fill, h, pointerIn, svg } from "../dom.js";
import { ARROWS, cellsOnTheWay, stepped, withCell } from "../editing/grid.js";
import { undoControls } from "../editing/history.js";
import { timer } from "../lifetime.js";
import { CLONE } from "./live.js";
import { openDraft } from "./quest_draft.js";
import { ground, tile } from "./quest_tiles.js";

/** @type {Record<string, string>} */
const COLOURS = { r: "red", b: "blue", g: "green", y: "yellow" };
/** @type {Record<string, string>} */
const KINDS = {
  "@": "player",
  "&": "companion",
  ">": "exit",
  "+": "door",
  T: "teleport",
  w: "weapon",
  a: "armour",
  m: "monster",
};
/** @type {Record<string, string>} */
const BRUSHES = {
  "#": "wall",
  ".": "floor",
  ...KINDS,
  ...Object.fromEntries(
    Object.entries(COLOURS).flatMap(([sign, name]) => [
      [sign, `${name} key`],
      [sign.toUpperCase(), `${name} lock`],
    ]),
  ),
};
const CHECK_AFTER_MS = 200;
let brush = "#";

/** @type {NonNullable<Game["extra"]>} */
export async function mapEditor({ level, start, signal }) {
  /** @param {string} name */
  const built = async (name) =>
    (await post("games/quest/map", { level: name, seed: Math.floor(Math.random() * 2 ** 31) })).text;
  const draft = await openDraft(() => built("cellar"));
  const { history, autosave } = draft;
  const undoing = undoControls(history);
  // A spell of typing is one step to undo, and so is a drag.
  /** @type {HTMLTextAreaElement} */
  const text = h("textarea.map", {
    id: "map-text",
    rows: 20,
    spellcheck: false,
    oninput: () => history.set(text.value, true),
    onfocus: () => history.endStroke(),
  });
  const verdict = h("p", { role: "status" });
  const sheet = svg("svg", {
    class: "dungeon",
    width: "100%",
    tabindex: 0,
    role: "application",
    "aria-label": "The map. Arrow keys move, and Enter paints.",
  });
  const keeping = h("span.aside");
  const warning = h(".unsaved-map", { role: "alert" });
  const checking = timer(signal, CHECK_AFTER_MS, check);
  /** @type {Point} */
  let cursor = [1, 1];
  /** The teleport that was just painted, until the next cell says where it leads. */
  let teleport = "";
  let warned = "";
  /** @param {string} line */
  const isNote = (line) => /=|^\d/.test(line);
  const lines = () =>
    text.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  const rows = () =>
    lines()
      .filter((line) => !isNote(line))
      .slice(0, 64)
      .map((row) => row.slice(0, 64));

  function draw() {
    const grid = rows();
    sheet.setAttribute("viewBox", `0 0 ${grid[0]?.length ?? 1} ${grid.length || 1}`);
    /** @type {(sign: string, place: Point) => Content} */
    const thing = (sign, place) => {
      const colour = COLOURS[sign.toLowerCase()];
      return colour
        ? tile(place, sign in COLOURS ? "key" : "door", colour, BRUSHES[sign])
        : KINDS[sign] && tile(place, KINDS[sign]);
    };
    fill(
      sheet,
      ground(grid),
      grid.map((row, y) => [...row].map((sign, x) => thing(sign, [x, y]))),
      svg("rect", { class: "cursor", x: cursor[0], y: cursor[1], width: 1, height: 1 }),
    );
  }
  function changed() {
    if (text.value !== history.present) text.value = history.present;
    teleport = "";
    draw();
    undoing.show();
    tell();
    checking.start();
  }
  async function check() {
    const sent = text.value;
    const says = await post("games/quest/map", { level: sent }).then(
      ({ winnable }) =>
        winnable === null
          ? "Too many monsters to check whether it can be won."
          : `This map ${winnable ? "can" : "cannot"} be won.`,
      (error) => error.message,
    );
    if (sent === text.value) fill(verdict, teleport ? "Now choose where the teleport leads." : says);
  }
  function tell() {
    const { other } = draft;
    const trouble = autosave.problem ?? "";
    fill(keeping, trouble ? "Not saved" : autosave.pending ? "Saving…" : draft.saved && "Saved");
    if (trouble === warned) return;
    warned = trouble;
    const choices = other !== null && [
      button("", "Keep this map", () => draft.settle(history.present)),
      button("", "Take the other map", () => draft.settle(other)),
    ];
    fill(
      warning,
      trouble &&
        h(
          ".problem",
          h("p", trouble, choices && " Whichever you give up, Undo brings it back."),
          h(".row", choices, button("", "Download a copy", save)),
        ),
    );
  }
  /** @param {Point[]} cells */
  function paint(cells, stroke = false) {
    const before = rows();
    const onMap = cells.filter(([x, y]) => before[y]?.[x] !== undefined);
    cursor = onMap.at(-1) ?? cursor;
    let grid = before;
    let notes = lines().filter(isNote);
    const keep = () => history.set([...grid, "", ...notes, ""].join("\n"), stroke);
    if (teleport && onMap.length > 0) {
      notes.unshift(`${teleport} to=${cursor}`);
      return keep();
    }
    for (const cell of onMap.filter(([x, y]) => before[y][x] !== brush)) {
      grid = withCell("@&".includes(brush) ? grid.map((row) => row.replace(brush, ".")) : grid, cell, brush);
      notes = notes.filter((note) => !note.startsWith(`${cell} `));
    }
    if (grid === before) return draw();
    keep();
    if (brush === "T") teleport = String(cursor);
  }
  /** @type {(event: PointerEvent) => Point} */
  function under(event) {
    const [x, y] = pointerIn(sheet, event);
    return [Math.floor(x), Math.floor(y)];
  }
  const dragPaints = () => "#.".includes(brush);
  /** @type {Point | null} */
  let dragged = null;
  sheet.onpointerdown = (event) => {
    history.endStroke();
    // Or a quick drag over the edge would end at the last cell that was reported inside.
    sheet.setPointerCapture(event.pointerId);
    dragged = under(event);
    paint([dragged], dragPaints());
  };
  sheet.onpointermove = (event) => {
    if (!dragged || !dragPaints()) return;
    const from = dragged;
    dragged = under(event);
    paint(cellsOnTheWay(from, dragged), true);
  };
  sheet.onlostpointercapture = () => {
    dragged = null;
  };
  sheet.onkeydown = (event) => {
    if (event.key === "Enter") paint([cursor]);
    const step = ARROWS[event.key];
    if (!step) return;
    event.preventDefault();
    cursor = stepped(rows(), cursor, step);
    draw();
  };
  const brushes = Object.entries(BRUSHES).map(([sign, name]) =>
    button(
      "",
      name,
      ({ target }) => {
        brush = sign;
        teleport = "";
        for (const each of brushes) each.ariaPressed = String(each === target);
      },
      { "aria-pressed": String(sign === brush) },
    ),
  );
  const restart = () =>
    ask(
      "Start from another map?",
      h("p", `The map in the editor is replaced by '${level.value}'. Undo brings it back.`),
      "Replace",
      async () => history.set(await built(level.value)),
    );
  const save = () => h("a", { href: URL.createObjectURL(new Blob([text.value])), download: "map.txt" }).click();
  draft.changed = changed;
  draft.settled = tell;
  changed();
  return h(
    "section.card",
    { tabIndex: -1, onkeydown: undoing.onkeydown },
    h(".spread", h("h2", "Your map"), keeping),
    h(".row.palette", brushes),
    h(
      ".beside",
      { style: "margin-top: 1rem" },
      sheet,
      field("As text", text, "Below the grid, a line such as 5,3 health=9 attack=4 sets what is at column 5, row 3."),
    ),
    h(
      ".actions",
      button(".primary", "Watch my clone on it", () => start({ level: text.value, agent: CLONE }), { id: "watch-map" }),
      button("", "Play it", () => start({ level: text.value }), { id: "play-map" }),
      undoing.buttons,
      button("", "Start from the chosen level", restart),
      button("", "Download", save),
    ),
    // These come and go, and above the buttons they would move one from under a click.
    verdict,
    warning,
  );
}
