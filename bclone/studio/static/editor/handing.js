// Handing a level or a series on: to a player's next visit, or as files.

import { get, post } from "../api.js";
import { ask, button, downloadLink, field, h, modal, playerSelect, toast } from "../dom.js";

const FORMATS = { toml: "bclone (.toml)", json: "Game engine (.json)", tmx: "Tiled (.tmx)", tmj: "Tiled (.tmj)" };

/**
 * A player is filled in only if the levels are `meant` for them alone.
 * @type {(route: string, body: object, meant: string[]) => Promise<void>}
 */
export async function queueDialog(route, body, meant) {
  const players = (await get("clones")).filter((clone) => !clone.simulated);
  if (players.length === 0) throw new Error("No player has a clone yet. Fit a visit first.");
  const codes = Object.fromEntries(players.map((player) => [player.id, player.code]));
  const who = field(
    "Player",
    playerSelect(codes, "player", meant.length === 1 ? meant[0] : ""),
    "Each level and today's prediction for this player are kept as they are now.",
  );
  ask("Queue for the next visit", who, "Queue", async ({ player }) => {
    await post(`players/${player}/${route}`, body);
    toast(`Queued for ${codes[player]}.`);
  });
}

/**
 * A designed level is meant for those whom it was designed for, and any other for those who are `chosen`.
 * @type {(level: string, chosen?: string[]) => Promise<void>}
 */
export async function queueLevel(level, chosen = []) {
  const { players } = await get(`levels/${level}/state`);
  await queueDialog("queue", { level }, players.length ? players : chosen);
}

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
