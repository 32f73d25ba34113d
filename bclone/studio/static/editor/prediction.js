// A preview, on the level and in words; and queueing a level.

import { get, post } from "../api.js";
import { ask, field, h, select, toast } from "../dom.js";
import { percent, simulatedBadge } from "../words.js";

export function drawPrediction(scene, { heat, losses }) {
  const { pen, level: { rows } } = scene;
  const shades = Uint8Array.from(atob(heat.shades), (character) => character.charCodeAt(0));
  const image = new ImageData(heat.width, shades.length / heat.width);
  shades.forEach((shade, at) => image.data.set([21, 81, 196, 0.65 * shade], 4 * at));
  const layer = h("canvas", { width: image.width, height: image.height });
  layer.getContext("2d").putImageData(image, 0, 0);
  pen.drawImage(layer, 0, 0, rows[0].length, rows.length);
  for (const { column, row, how, share } of losses) {
    const arm = Math.min(0.1 + Math.sqrt(share), 0.5) * Math.max(rows.length / 24, 1);
    const [x, y] = [[column, rows[0]], [row, rows]].map(([at, line]) => Math.min(Math.max(at + 0.5, 0.2), line.length - 0.2));
    pen.beginPath();
    for (const side of how === "fell" ? [-1, 1] : []) {
      pen.moveTo(x - arm, y - side * arm);
      pen.lineTo(x + arm, y + side * arm);
    }
    if (how !== "fell") pen.rect(x - arm, y - arm, 2 * arm, 2 * arm);
    for (const [strokeStyle, width] of [["#fff", 0.75], ["#c43e00", 0.42]]) Object.assign(pen, { strokeStyle, lineWidth: width * arm, lineCap: "round" }).stroke();
  }
}

export function predictionText(title, found) {
  const bars = Object.entries(found.demand).map(([side, share]) => [h("span", `Lean ${side}`), h("i", { style: `width: ${100 * share}%` }), h("span", percent(share))]);
  return h(".prediction",
    h("h3", title, simulatedBadge(found)),
    h("p", h("span.rate", `Wins ${percent(found.win_rate)}`), ` (${found.win_interval.map(percent).join(" to ")}), about ${Math.round(found.median_seconds)} s`),
    h(".demand", bars),
    found.warnings.map((warning) => h("p.notice", warning)));
}

export async function queueLevel(id, chosen) {
  const players = (await get("clones")).filter((clone) => !clone.simulated);
  if (players.length === 0) throw new Error("No player has a clone yet. Fit a visit first.");
  const codes = Object.fromEntries(players.map((player) => [player.id, player.code]));
  const who = field("Player", select(codes, { name: "player", value: chosen in codes ? chosen : undefined }), "The level and today's prediction are kept as they are now.");
  ask("Queue for the next visit", who, "Queue", async ({ player }) => {
    await post(`players/${player}/queue`, { level: id });
    toast(`Queued for ${codes[player]}.`);
  });
}
