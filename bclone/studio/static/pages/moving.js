// Giving a run, or a whole visit, to the player that it belongs to.

import { get, post, remove } from "../api.js";
import { ask, field, select, toast } from "../dom.js";
import { go } from "../router.js";

export async function moveTo(visit, run) {
  const others = (await get("players")).filter((player) => !player.simulated && player.id !== visit.player.id);
  if (others.length === 0) throw new Error("There is no other player yet. Add the right one on the Players page first.");
  const codes = Object.fromEntries(others.map((player) => [player.id, player.code]));
  const visitAt = (place) => `players/${place.player}/visits/${place.visit}`;
  const move = (place, to) => post(`${visitAt(place)}${place.run ? `/runs/${place.run}` : ""}/move`, { to });
  const what = run ? "run" : "visit";
  ask(`Move this ${what}`, field("To the player", select(codes, { name: "to" })), "Move", async ({ to }) => {
    const moved = await move({ player: visit.player.id, visit: visit.id, run: run?.id }, to);
    go(`${run ? visit.path : visitAt(moved)}/play`);
    toast(`The ${what} now belongs to ${codes[to]}.`, async () => {
      const back = await move(moved, visit.player.id);
      // The server keeps the visit if other runs have gone there since.
      if (moved.created) await remove(visitAt(moved)).catch(() => {});
      go(`${visitAt(back)}/play`);
    });
  });
}
