// Ramps on the board: dark at the foot and light at the top, with arrows that point the way to lean.

/** For each ramp's symbol, the cells to the right and downwards that lead uphill. @type {Record<string, Point>} */
const UPHILL = { 4: [-1, 0], 6: [1, 0], 8: [0, -1], 2: [0, 1], 7: [-1, -1], 9: [1, -1], 1: [-1, 1], 3: [1, 1] };
const NEIGHBOURS = Object.values(UPHILL);
/** In cells. */
const [LARGEST_ARROW, LONGEST_SHADOW] = [2.2, 0.35];

/** @param {string} symbol */
export const isRamp = (symbol) => symbol in UPHILL;

/**
 * Cells of one direction that touch each other.
 * @type {(rows: string[]) => { symbol: string, cells: Point[] }[]}
 */
function rampsIn(rows) {
  const seen = new Set();
  /** @type {(x: number, y: number) => boolean} */
  const isNew = (x, y) => seen.size < seen.add(y * rows[0].length + x).size;
  return rows.flatMap((row, top) =>
    [...row.matchAll(/\d/g)].flatMap(({ 0: symbol, index: left }) => {
      if (!isRamp(symbol) || !isNew(left, top)) return [];
      /** @type {Point[]} */
      const cells = [[left, top]];
      for (const [x, y] of cells) {
        for (const [dx, dy] of NEIGHBOURS) {
          if (rows[y + dy]?.[x + dx] === symbol && isNew(x + dx, y + dy)) cells.push([x + dx, y + dy]);
        }
      }
      return { symbol, cells };
    }),
  );
}

/** @type {(values: number[], margin: number) => Interval} */
const extent = (values, margin) => [
  values.reduce((a, b) => Math.min(a, b)) - margin,
  values.reduce((a, b) => Math.max(a, b)) + margin,
];

/**
 * The pen draws in cells.
 * @type {(pen: Pen, rows: string[], colours: Theme["ramp"]) => void}
 */
export function paintRamps(pen, rows, colours) {
  for (const { symbol, cells } of rampsIn(rows)) {
    const angle = Math.atan2(UPHILL[symbol][1], UPHILL[symbol][0]);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const along = extent(
      cells.map(([x, y]) => (x + 0.5) * cos + (y + 0.5) * sin),
      0.5,
    );
    const across = extent(
      cells.map(([x, y]) => (y + 0.5) * cos - (x + 0.5) * sin),
      0.5,
    );
    const outline = new Path2D();
    for (const [x, y] of cells) outline.rect(x, y, 1, 1);
    // The shadow falls down and to the right, and further where the ramp is higher.
    const rise = LONGEST_SHADOW / (along[1] - along[0]);
    pen.save();
    pen.transform(1 + rise * cos, rise * cos, rise * sin, 1 + rise * sin, -rise * along[0], -rise * along[0]);
    pen.fillStyle = "#00000047";
    pen.fill(outline);
    pen.restore();
    pen.save();
    Object.assign(pen, { strokeStyle: colours.outline, lineWidth: 0.1 });
    pen.stroke(outline);
    pen.clip(outline);
    pen.rotate(angle);
    paintSlope(pen, along, across, colours);
    pen.restore();
  }
}

/**
 * Uphill is along the pen's x.
 * @type {(pen: Pen, along: Interval, across: Interval, colours: Theme["ramp"]) => void}
 */
function paintSlope(pen, [foot, top], [left, right], colours) {
  const [length, width] = [top - foot, right - left];
  const shade = pen.createLinearGradient(foot, 0, top, 0);
  shade.addColorStop(0, colours.foot);
  shade.addColorStop(1, colours.top);
  pen.fillStyle = shade;
  pen.fillRect(foot - 1, left - 1, length + 2, width + 2);
  // Treads that lie further apart towards the top look nearer to the eye.
  pen.fillStyle = "#00000024";
  const treads = Math.ceil(3 * length);
  for (let tread = 0; tread < treads; tread++) {
    pen.fillRect(foot + length * (tread / treads) ** 1.5, left - 1, 0.06, width + 2);
  }
  const lanes = Math.ceil(width / (2 * LARGEST_ARROW));
  const size = Math.min(width / lanes, length, LARGEST_ARROW);
  const count = Math.max(Math.floor(length / size + 0.1), 1);
  pen.beginPath();
  for (let lane = 0.5; lane < lanes; lane++) {
    for (let arrow = 0.5; arrow < count; arrow++) {
      const [x, y] = [foot + (length * arrow) / count, left + (width * lane) / lanes];
      // Without a shaft, a diagonal arrow looks like a corner.
      pen.moveTo(x - 0.28 * size, y);
      pen.lineTo(x + 0.28 * size, y);
      pen.moveTo(x + 0.04 * size, y - 0.24 * size);
      pen.lineTo(x + 0.28 * size, y);
      pen.lineTo(x + 0.04 * size, y + 0.24 * size);
    }
  }
  Object.assign(pen, { lineCap: "round", lineJoin: "round", strokeStyle: colours.outline, lineWidth: 0.19 * size });
  pen.stroke();
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: 0.11 * size });
  pen.stroke();
}
