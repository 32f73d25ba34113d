// Handing a level or a series on: to a player's next visit, or as files.

import { get, post } from "../api.js";
import { ask, button, downloadLink, field, h, modal, select, toast } from "../dom.js";

const FORMATS = { toml: "bclone (.toml)", json: "Game engine (.json)", tmx: "Tiled (.tmx)", tmj: "Tiled (.tmj)" };

/** @type {(route: string, body: object, chosen: string) => Promise<void>} */
export async function queueDialog(route, body, chosen) {
  const players = (await get("clones")).filter((clone) => !clone.simulated);
  if (players.length === 0) throw new Error("No player has a clone yet. Fit a visit first.");
  const codes = Object.fromEntries(players.map((player) => [player.id, player.code]));
  const who = field(
    "Player",
    select(codes, { name: "player", value: chosen in codes ? chosen : undefined }),
    "Each level and today's prediction for this player are kept as they are now.",
  );
  ask("Queue for the next visit", who, "Queue", async ({ player }) => {
    await post(`players/${player}/${route}`, body);
    toast(`Queued for ${codes[player]}.`);
  });
}

/** @type {(level: string, chosen: string) => Promise<void>} */
export const queueLevel = (level, chosen) => queueDialog("queue", { level }, chosen);

/** @type {(path: string, zipped?: boolean) => void} */
export function exportDialog(path, zipped) {
  const formats = zipped ? FORMATS : { ...FORMATS, png: "Tiled's tiles (.png)" };
  const links = Object.entries(formats).map(([suffix, label]) => downloadLink(label, `${path}/as/${suffix}`));
  const hint = zipped
    ? "One ZIP file holds the levels, numbered in order."
    : "For Tiled, keep the picture of the tiles in the same folder as the map.";
  const dialog = modal(
    "",
    "Export",
    h("h2", "Export"),
    h("p", hint),
    h(".row", links),
    h(
      ".actions",
      button(".primary", "Close", () => dialog.close()),
    ),
  );
}
