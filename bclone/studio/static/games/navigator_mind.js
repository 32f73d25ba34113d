// The inside of the goal agent: its table, and its losses with its alarms.

import { fill, h, svg } from "../dom.js";

const SORTS = ["R", "B", "Y", "P", "O", "G"].flatMap((colour) => [colour, `(${colour})`]);
const SECONDS = 120;
const HIGHEST = 300;

export function mindPanel() {
  const state = h("p", { role: "status" });
  const grid = h("table.heat");
  const chart = svg("svg", { class: "chart", viewBox: "0 0 400 150", role: "img", "aria-label": "Losses and alarms" });
  let shown = "";
  /** @type {(mind: NonNullable<NavigatorView["mind"]>, now: number) => void} */
  function show({ goal, exploring, table, losses, alarms }, now) {
    const says = `The goal is ${goal}. The agent is ${exploring ? "exploring" : "exploiting"}, and has raised ${alarms.length} alarm${alarms.length === 1 ? "" : "s"}.`;
    if (state.textContent !== says) fill(state, says);
    /** @param {number} time */
    const x = (time) => 400 - ((now - time) / SECONDS) * 370;
    /** @param {number} time */
    const recent = (time) => now - time < SECONDS;
    fill(
      chart,
      [0, 100, 200].map((loss) => svg("text", { x: 0, y: 145 - (140 * loss) / HIGHEST }, loss)),
      alarms.filter(recent).map((time) => svg("path", { class: "alarm", d: `M${x(time)} 0v150` })),
      losses
        .filter(([time]) => recent(time))
        .map(([time, loss]) => svg("circle", { cx: x(time), cy: 145 - 140 * Math.min(loss / HIGHEST, 1), r: 2.5 })),
    );
    if (shown === JSON.stringify(table)) return;
    shown = JSON.stringify(table);
    /** @param {number | null} points */
    const cell = (points) => h(points === null ? "td" : points > 0 ? "td.good" : "td.bad", points);
    fill(
      grid,
      h(
        "tr",
        h("td"),
        ["planet", ...SORTS].map((name) => h("th", { scope: "col" }, name)),
      ),
      table.map((row, sort) =>
        h("tr", h("th", { scope: "row" }, SORTS[sort]), [...row.slice(-1), ...row.slice(0, -1)].map(cell)),
      ),
    );
  }
  const element = h(
    ".two.roomy",
    h("", state, h("p.aside", `Its losses in the last ${SECONDS} s. A line is an alarm.`), chart),
    h(
      "",
      h("p.aside", "The points that it expects for a ship (row) touching a target (column). Brackets are a shield."),
      h(".scroll", grid),
    ),
  );
  return { element, show };
}
