// Drawing a map. Its text is the map, and painting a tile edits that text.

import { post } from "../api.js";
import { ask, button, field, fill, h, svg } from "../dom.js";
import { ground, tile } from "./quest_tiles.js";

const COLOURS = { r: "red", b: "blue", g: "green", y: "yellow" };
const KINDS = { "@": "player", "&": "companion", ">": "exit", "+": "door", T: "teleport", w: "weapon", a: "armour", m: "monster" };
const BRUSHES = { "#": "wall", ".": "floor", ...KINDS, ...Object.fromEntries(Object.entries(COLOURS).flatMap(([sign, name]) => [[sign, `${name} key`], [sign.toUpperCase(), `${name} lock`]])) };
const MOVES = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
let brush = "#";

export async function mapEditor({ level, start }) {
  const built = async (name) => (await post("games/quest/map", { level: name, seed: Math.floor(Math.random() * 2 ** 31) })).text;
  const text = h("textarea.map", { id: "map-text", rows: 20, spellcheck: false, value: localStorage.questMap ?? (await built("cellar")), oninput: changed });
  const [verdict, sheet] = [h("p", { role: "status" }), svg("svg", { class: "dungeon", width: "100%", tabindex: 0, role: "application", "aria-label": "The map. Arrow keys move, and Enter paints." })];
  const history = [];
  let [cursor, leaving, timer] = [[1, 1], null, 0];
  const isNote = (line) => /=|^\d/.test(line);
  const lines = () => text.value.split("\n").map((line) => line.trim()).filter(Boolean);
  const rows = () => lines().filter((line) => !isNote(line)).slice(0, 64).map((row) => row.slice(0, 64));

  function draw() {
    const grid = rows();
    sheet.setAttribute("viewBox", `0 0 ${grid[0]?.length ?? 1} ${grid.length || 1}`);
    const thing = (sign, place) => {
      const colour = COLOURS[sign.toLowerCase()];
      return colour ? tile(place, sign in COLOURS ? "key" : "door", colour, BRUSHES[sign]) : KINDS[sign] && tile(place, KINDS[sign]);
    };
    fill(sheet, ground(grid), grid.map((row, y) => [...row].map((sign, x) => thing(sign, [x, y]))), svg("rect", { class: "cursor", x: cursor[0], y: cursor[1], width: 1, height: 1 }));
  }
  function changed() {
    localStorage.questMap = text.value;
    draw();
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const sent = text.value;
      const says = await post("games/quest/map", { level: sent }).then(
        ({ winnable }) => (winnable === null ? "Too many monsters to check whether it can be won." : `This map ${winnable ? "can" : "cannot"} be won.`), (error) => error.message);
      if (sent === text.value) fill(verdict, leaving ? "Now choose where the teleport leads." : says);
    }, 200);
  }
  function replace(value) {
    history.push(text.value);
    text.value = value;
    changed();
  }
  function paint([x, y]) {
    let [grid, notes] = [rows(), lines().filter(isNote)];
    if (grid[y]?.[x] === undefined) return;
    cursor = [x, y];
    if (leaving) {
      notes.unshift(`${leaving} to=${x},${y}`);
      leaving = null;
    } else {
      if (grid[y][x] === brush) return draw();
      if ("@&".includes(brush)) grid = grid.map((row) => row.replace(brush, "."));
      grid[y] = grid[y].slice(0, x) + brush + grid[y].slice(x + 1);
      notes = notes.filter((note) => !note.startsWith(`${x},${y} `));
      leaving = brush === "T" ? `${x},${y}` : null;
    }
    replace([...grid, "", ...notes, ""].join("\n"));
  }
  const under = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(sheet.getScreenCTM().inverse());
    return [Math.floor(x), Math.floor(y)];
  };
  sheet.onpointerdown = (event) => paint(under(event));
  sheet.onpointermove = (event) => event.buttons && "#.".includes(brush) && paint(under(event));
  sheet.onkeydown = (event) => {
    if (event.key === "Enter") paint(cursor);
    if (!MOVES[event.key]) return;
    event.preventDefault();
    cursor = cursor.map((value, axis) => Math.min(Math.max(value + MOVES[event.key][axis], 0), (axis ? rows() : rows()[0]).length - 1));
    draw();
  };
  const brushes = Object.entries(BRUSHES).map(([sign, name]) => button("", name, ({ target }) => {
    [brush, leaving] = [sign, null];
    brushes.forEach((each) => each.setAttribute("aria-pressed", each === target));
  }, { "aria-pressed": String(sign === brush) }));
  const restart = () => ask("Start from another map?", h("p", `The map in the editor is replaced by '${level.value}'. Undo brings it back.`), "Replace", async () => replace(await built(level.value)));
  const undo = () => history.length && ((text.value = history.pop()), (leaving = null), changed());
  const save = () => h("a", { href: URL.createObjectURL(new Blob([text.value])), download: "map.txt" }).click();
  changed();
  return h("section.card", h("h2", "Your map"), h(".row.palette", brushes), h(".beside", { style: "margin-top: 1rem" }, sheet,
    field("As text", text, "Below the grid, a line such as 5,3 health=9 attack=4 sets what is at column 5, row 3.")), verdict,
  h(".actions", button(".primary", "Watch my clone on it", () => start({ level: text.value, agent: "your clone" }), { id: "watch-map" }),
    button("", "Play it", () => start({ level: text.value }), { id: "play-map" }), button("", "Undo", undo), button("", "Start from the chosen level", restart), button("", "Download", save)));
}
