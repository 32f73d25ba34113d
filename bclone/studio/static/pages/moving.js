// Giving a run, an imported file or a whole visit to the player that it belongs to.

import { get, post } from "../api.js";
import { ask, field, fill, h, playerSelect, select } from "../dom.js";
import { go } from "../router.js";
import { DEVICES, day } from "../words.js";
import { corrected } from "./correcting.js";

/** @type {(visit: Visit, run?: Run) => Promise<void>} */
export async function moveTo(visit, run) {
  const others = (await get("players")).filter((player) => !player.simulated && player.id !== visit.player.id);
  if (others.length === 0)
    throw new Error("There is no other player yet. Add the right one on the Players page first.");
  const codes = Object.fromEntries(others.map((player) => [player.id, player.code]));
  const what = run ? "run" : "visit";
  const hint = run
    ? `The set-up of ${visit.player.code} stays here. A run on the board was played from their rest position and tilt scale, so it is kept but does not count.`
    : `The measurements, runs, support and notes move. The affected side, the place of the feet, the training plan and a tilt scale from an earlier visit do not, and runs with that scale no longer count.`;
  const chooser = field(
    "To the player",
    playerSelect(codes, "to", Object.keys(codes).length === 1 ? Object.keys(codes)[0] : ""),
    !run || visit.device === "board" ? hint : undefined,
  );
  ask(`Move this ${what}`, chooser, "Move", async ({ to }) => {
    const moved = await post(`${visit.path}${run ? `/runs/${run.id}` : ""}/move`, { to });
    go(`${run ? visit.path : `players/${to}/visits/${moved.visit}`}/play`);
    const leftOut = run ? run.status === "runs" && moved.status !== "runs" : moved.left_out > 0;
    const note = leftOut ? (run ? " It is left out there." : " Its runs are left out.") : "";
    corrected(`The ${what} now belongs to ${codes[to]}.${note}`, moved, `${visit.path}/play`);
  });
}

/**
 * `path` is the imported file's. It may go to any other visit, also of the same player.
 * @type {(visit: Visit, path: string) => Promise<void>}
 */
export async function moveFile(visit, path) {
  const players = (await get("players")).filter((player) => !player.simulated && player.visits > 0);
  const codes = Object.fromEntries(players.map((player) => [player.id, player.code]));
  const player = select(codes, { name: "to", value: visit.player.id, onchange: listVisits });
  const visits = h("");
  async function listVisits() {
    const chosen = player.value;
    fill(visits);
    /** @type {Player} */
    const { history } = await get(`players/${chosen}`);
    const others = history.filter((each) => chosen !== visit.player.id || each.id !== visit.id).toReversed();
    const names = Object.fromEntries(
      others.map((each) => [each.id, `${day(each.date)}, ${DEVICES[each.device] ?? "device not noted"}`]),
    );
    if (chosen === player.value)
      fill(
        visits,
        others.length
          ? field("To the visit", select(names, { name: "to_visit" }))
          : h("p.aside", "This player has no other visit."),
      );
  }
  await listVisits();
  ask(
    "Move this file",
    [field("To the player", player, "Only players with a visit are listed."), visits],
    "Move",
    async (target) => {
      if (!target.to_visit) throw new Error("Choose a player who has another visit, or start that visit first.");
      const moved = await post(`${path}/move`, target);
      go(`players/${target.to}/visits/${target.to_visit}/import`);
      corrected(`The file now belongs to this visit of ${codes[target.to]}.`, moved, `${visit.path}/import`);
    },
  );
}
