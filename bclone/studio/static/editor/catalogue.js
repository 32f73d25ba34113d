// Browsing a catalogue, and taking levels from it.

import { post } from "../api.js";
import { ask, button, fill, h, modal } from "../dom.js";
import { ARROWS } from "../editing/grid.js";
import { thumbnail } from "../play/scene.js";
import { go } from "../router.js";
import { counted, percent, simulatedBadge, winRate } from "../words.js";

/** @typedef {Catalogue["entries"][0]} Entry */

const LONGEST_SERIES = 12;

/** @param {Entry} entry */
const figures = ({ win_rate, win_interval, median_seconds }) =>
  `Wins ${winRate(win_rate, win_interval)}, about ${Math.round(median_seconds)}\u00a0s`;

/** @type {(catalogue: Catalogue, trait: string) => Content} */
export function catalogueCard(catalogue, trait) {
  const { id, entries, code, columns, rows, warnings } = catalogue;
  /** @type {number[]} */
  const remembered = JSON.parse(sessionStorage[`picked-${id}`] ?? "[]");
  const boxes = entries.map(({ level }, at) =>
    h("input", {
      type: "checkbox",
      checked: remembered.includes(at),
      onchange: count,
      "aria-label": `Pick ${level.name}`,
    }),
  );
  const picked = () => [...boxes.keys()].filter((at) => boxes[at].checked);
  const tally = h("span.aside", { role: "status" });
  const make = button(".primary", "Make a series", () => seriesDialog(catalogue, picked()));
  function count() {
    const { length } = picked();
    sessionStorage[`picked-${id}`] = JSON.stringify(picked());
    make.disabled = length < 2 || length > LONGEST_SERIES;
    fill(
      tally,
      make.disabled ? `Tick 2 to ${LONGEST_SERIES} levels${length ? `, not ${length}` : ""}` : `${length} ticked`,
    );
  }

  const openers = entries.map((entry, at) =>
    button(".entry", summaryOf(entry), () => entryDialog(catalogue, at, trait), {
      "aria-label": `${entry.level.name}, ${entry.kind}. ${figures(entry)}`,
    }),
  );
  /** @type {(column: number, row: number) => number} */
  const indexAt = (column, row) => entries.findIndex((entry) => entry.column === column && entry.row === row);
  /** The arrows pass over empty cells. @type {(event: KeyboardEvent, from: Entry) => void} */
  function step(event, { column, row }) {
    const way = ARROWS[event.key];
    if (!way || event.altKey) return;
    event.preventDefault();
    const ahead = Array.from({ length: columns.length + rows.length }, (_, n) =>
      indexAt(column + (n + 1) * way[0], row + (n + 1) * way[1]),
    );
    (event.target instanceof HTMLInputElement ? boxes : openers)[ahead.find((at) => at >= 0) ?? -1]?.focus();
  }
  /** @param {number} at */
  const cell = (at) =>
    at < 0
      ? h("td.empty", "None found")
      : h("td", { onkeydown: (event) => step(event, entries[at]) }, openers[at], h("label", boxes[at]));
  const grid = h(
    "table.catalogue",
    h(
      "thead",
      h(
        "tr",
        h("th", { scope: "col", rowSpan: 2 }, trait),
        h("th", { scope: "colgroup", colSpan: columns.length }, "Predicted win rate, from easy to hard"),
      ),
      h(
        "tr",
        columns.map((label) => h("th", { scope: "col" }, label)),
      ),
    ),
    h(
      "tbody",
      rows.map((label, row) =>
        h(
          "tr",
          h("th", { scope: "row", "data-label": trait }, label),
          columns.map((_, column) => cell(indexAt(column, row))),
        ),
      ),
    ),
  );
  count();
  const notes = warnings.map((warning) => h("p.notice", warning));
  return h(
    "section.card",
    h(
      ".spread.picking",
      h("h2", counted(entries.length, "level"), code && ` for ${code}`, simulatedBadge(catalogue)),
      h(".row", tally, make),
    ),
    grid,
    h(
      "p.aside",
      "Under each map stand the win rate, its 90% interval, the kind of level and the time of a win.",
      catalogue.clones.length > 1 && " The win rate is the mean over the players.",
    ),
    notes.length > 1 ? h("details", h("summary", `${notes.length} warnings about these predictions`), notes) : notes,
  );
}

/** @param {Entry} entry */
const summaryOf = ({ level, win_rate, win_interval: [low, high], median_seconds, kind }) => [
  thumbnail(level),
  h(
    "span",
    h("strong", percent(win_rate)),
    " ",
    h("span.whole", `(${Math.round(100 * low)}–${Math.round(100 * high)})`),
  ),
  h("span", `${kind}, `, h("span.whole", `${Math.round(median_seconds)} s`)),
];

/** @type {(catalogue: Catalogue, at: number, trait: string) => void} */
function entryDialog({ id, entries, rows }, at, trait) {
  const entry = entries[at];
  const edit = async () => go(`editor/${(await post(`catalogue/${id}/levels`, { entry: at })).id}`);
  const dialog = modal(
    ".closer",
    entry.level.name,
    h("h2", entry.level.name),
    thumbnail(entry.level),
    h("p", figures(entry)),
    h("p.aside", `Kind: ${entry.kind}. ${trait}: ${rows[entry.row]}.`),
    h(
      ".actions",
      button(".primary", "Edit or play", edit),
      button("", "Close", () => dialog.close()),
    ),
  );
}

/** @type {(catalogue: Catalogue, picked: number[]) => void} */
function seriesDialog({ id, entries }, picked) {
  let order = picked.toSorted((a, b) => entries[b].win_rate - entries[a].win_rate);
  const list = h("ol.lineup");
  /** @type {(changed: number[], focused: number) => void} */
  function show(changed, focused) {
    order = changed;
    fill(list, order.map(line));
    // The button that was pressed is gone.
    list.children[Math.min(focused, order.length - 1)]
      ?.querySelector(/** @type {"button"} */ ("button:enabled"))
      ?.focus();
  }
  /** @type {(at: number, place: number) => Content} */
  function line(at, place) {
    const { level } = entries[at];
    const earlier = () => show(order.toSpliced(place - 1, 2, at, order[place - 1]), place - 1);
    return h(
      "li",
      thumbnail(level),
      h("span", h("strong", `${place + 1}. ${level.name}`), h(".aside", figures(entries[at]))),
      button(".quiet", "↑", earlier, { disabled: place === 0, "aria-label": `Move ${level.name} up` }),
      button(".quiet", "✕", () => show(order.toSpliced(place, 1), place), {
        disabled: order.length <= 2,
        "aria-label": `Leave out ${level.name}`,
      }),
    );
  }
  fill(list, order.map(line));
  ask("The order of the series", list, "Save the series", async () => {
    const series = await post(`catalogue/${id}/series`, { entries: order });
    sessionStorage.removeItem(`picked-${id}`);
    go(`series/${series.id}`);
  });
}
