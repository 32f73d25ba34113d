// Moving over a grid of cells and painting it, for every editor. A cell is [column, row], and a grid is its rows as text.

/** @type {Record<string, Point | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(rows: string[], cell: Point, symbol: string) => string[]} */
export const withCell = (rows, [x, y], symbol) => rows.with(y, rows[y].slice(0, x) + symbol + rows[y].slice(x + 1));

/**
 * The cell after a step, which stops at the edge.
 * @type {(rows: string[], cell: Point, step: Point) => Point}
 */
export function stepped(rows, [x, y], [across, down]) {
  /** @type {(at: number, length: number) => number} */
  const within = (at, length) => Math.max(Math.min(at, length - 1), 0);
  return [within(x + across, rows[0]?.length ?? 0), within(y + down, rows.length)];
}

/**
 * The cells on the way to `to`, with that one. A quick drag skips them. Each shares a side with the one before,
 * because nobody gets through a passage whose cells touch only at their corners.
 * @type {(from: Point, to: Point) => Point[]}
 */
export function cellsOnTheWay([x, y], to) {
  const [across, down] = [to[0] - x, to[1] - y];
  const count = Math.abs(across) + Math.abs(down);
  if (count === 0) return [to];
  return Array.from({ length: count }, (_, step) => {
    const sideways = Math.round((Math.abs(across) * (step + 1)) / count);
    return [x + Math.sign(across) * sideways, y + Math.sign(down) * (step + 1 - sideways)];
  });
}
