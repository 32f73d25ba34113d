// Giving a run, or a whole visit, to the player that it belongs to.

import { get, post } from "../api.js";
import { ask, field, select } from "../dom.js";
import { go } from "../router.js";
import { corrected } from "./correcting.js";

export async function moveTo(visit, run) {
  const others = (await get("players")).filter((player) => !player.simulated && player.id !== visit.player.id);
  if (others.length === 0) throw new Error("There is no other player yet. Add the right one on the Players page first.");
  const codes = Object.fromEntries(others.map((player) => [player.id, player.code]));
  const what = run ? "run" : "visit";
  ask(`Move this ${what}`, field("To the player", select(codes, { name: "to" })), "Move", async ({ to }) => {
    const moved = await post(`${visit.path}${run ? `/runs/${run.id}` : ""}/move`, { to });
    go(`${run ? visit.path : `players/${to}/visits/${moved.visit}`}/play`);
    corrected(`The ${what} now belongs to ${codes[to]}.`, moved, `${visit.path}/play`);
  });
}
