// A level being edited. Each change gives a new object.

import { withCell } from "../editing/grid.js";

/** @type {(level: LevelDraft) => LevelDraft} */
export const only = ({ name, rows, locked, time_limit, rim, physics }) => ({
  name,
  rows,
  locked,
  time_limit,
  rim,
  physics,
});

/** @returns {LevelDraft} */
export function blankLevel() {
  /** @param {string} text */
  const inside = (text) => `#${text.padEnd(12, ".")}#`;
  const rows = [
    "#".repeat(14),
    inside(""),
    inside(".S"),
    ...Array(8).fill(inside("")),
    inside("..........GG"),
    inside("..........GG"),
    "#".repeat(14),
  ];
  return {
    name: "New level",
    rows,
    locked: rows.map((row) => ".".repeat(row.length)),
    time_limit: 60,
    rim: false,
    physics: {},
  };
}

/**
 * `tool` is a symbol of the grid, or "lock" or "unlock". Gives the same level if nothing changes.
 * @type {(level: LevelDraft, cell: Point, tool: string) => LevelDraft}
 */
export function painted(level, [x, y], tool) {
  const { rows, locked } = level;
  if (rows[y]?.[x] === undefined) return level;
  const mark = { lock: "x", unlock: "." }[tool];
  if (mark) return locked[y][x] === mark ? level : { ...level, locked: withCell(locked, [x, y], mark) };
  if (rows[y][x] === tool) return level;
  return { ...level, rows: withCell(tool === "S" ? rows.map((row) => row.replace("S", ".")) : rows, [x, y], tool) };
}

/**
 * The last row and the last column stay last, so that an outer wall moves with the edge.
 * @type {(level: LevelDraft, across: number, down: number) => LevelDraft}
 */
export function resized(level, across, down) {
  /** @type {(items: string[], length: number, filler: string) => string[]} */
  const fit = (items, length, filler) => [
    ...Array.from({ length: length - 1 }, (_, at) => (at < items.length - 1 ? items[at] : filler)),
    ...items.slice(-1),
  ];
  /** @param {string[]} rows */
  function grid(rows) {
    const wide = rows.map((row) => fit([...row], across, /^#+$/.test(row) ? "#" : ".").join(""));
    const sides = [0, across - 1].map((x) => (wide.every((row) => row[x] === "#") ? "#" : "."));
    return fit(wide, down, sides.join(".".repeat(across - 2)));
  }
  return { ...level, rows: grid(level.rows), locked: grid(level.locked) };
}

/**
 * The open cells that the ball cannot get to from the start.
 * @type {(rows: string[]) => number[][]}
 */
export function unreachable(rows) {
  const left = new Map(
    rows.flatMap((row, y) => [...row].flatMap((symbol, x) => ("#O".includes(symbol) ? [] : [[`${x},${y}`, [x, y]]]))),
  );
  const y = rows.findIndex((row) => row.includes("S"));
  if (y < 0) return [];
  const frontier = [[rows[y].indexOf("S"), y]];
  for (const [column, row] of frontier) {
    if (left.delete(`${column},${row}`))
      frontier.push([column + 1, row], [column - 1, row], [column, row + 1], [column, row - 1]);
  }
  return [...left.values()];
}
