// A simulated player on the scripted board, who follows the shortest way at a steady pace. `player.ramp` is their lean
// at a ramp, as a share of the needed one. Each note that sounds goes into `player.notes`.
(() => {
  const player = { ramp: 1.15, fullTiltMm: 100, notes: [], view: null };
  const MOVES = [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ];
  const SIDES = { left: [-1, 0], right: [1, 0], forward: [0, 1], back: [0, -1] };
  window.player = player;

  function stepsToGoal(rows) {
    const queue = rows.flatMap((line, row) => [...line.matchAll(/G/g)].map(({ index }) => [index, row, 0]));
    const steps = new Map();
    for (const [column, row, count] of queue) {
      if (steps.has(`${column},${row}`) || "#O".includes(rows[row]?.[column] ?? "#")) continue;
      steps.set(`${column},${row}`, count);
      queue.push(...MOVES.map(([a, b]) => [column + a, row + b, count + 1]));
    }
    return steps;
  }

  function steer({ rows, cell, physics }, steps, { at, next, ramp }) {
    const [x, y] = [at[0] / cell + rows[0].length / 2, rows.length / 2 - at[1] / cell];
    const [column, row] = [Math.floor(x), Math.floor(y)];
    if (ramp) {
      const sides = ramp.direction.split("-").map((side) => SIDES[side]);
      const size = (player.ramp * (physics.ramp_lean ?? 0.4)) / Math.sqrt(sides.length);
      return [0, 1].map((axis) => sides.reduce((sum, side) => sum + size * side[axis], 0));
    }
    const nearer = ([a, b]) => steps.get(`${column + a},${row + b}`) < steps.get(`${column},${row}`);
    const [right, down] = MOVES.find(nearer) ?? [0, 0];
    const way = [column + right + 0.5 - x, y - row - down - 0.5];
    return way.map((cells, axis) => 0.6 * cells - 75 * (next[axis] - at[axis]));
  }

  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      let level;
      let steps;
      this.addEventListener("message", ({ data }) => {
        const news = JSON.parse(data);
        if (news.type === "ready") [level, steps] = [news.level, stepsToGoal(news.level.rows)];
        if (!news.at) return;
        player.view = news;
        fake.lean = steer(level, steps, news).map((tilt) => player.fullTiltMm * Math.min(Math.max(tilt, -0.8), 0.8));
      });
    }
  };
  const { start } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (when) {
    player.notes.push(this.frequency.value);
    start.call(this, when);
  };
})();
