// Telling of a correction with a way back, and damaged files with a way on.

import { post } from "../api.js";
import { button, h, toast } from "../dom.js";
import { go, refresh } from "../router.js";

/**
 * `answer` is the server's to the correction. After an undo the page is `back`, or is drawn anew.
 * @type {(text: string, answer: { undo: string | null }, back?: string) => void}
 */
export function corrected(text, answer, back) {
  if (!answer.undo) return;
  toast(text, async () => {
    await post(`undo/${answer.undo}`);
    await (back ? go(back) : refresh());
  });
}

/** @type {(player: string, damaged: Damage[]) => Content} */
export function damagedFiles(player, damaged) {
  return damaged.map(({ visit, file, text }) =>
    h(
      ".problem",
      h("p", text),
      button("", "Set it aside", async () => {
        const answer = await post(`players/${player}/visits/${visit}/set-aside`, { file });
        await refresh();
        corrected("The damaged file is set aside, and kept with the visit.", answer);
      }),
    ),
  );
}
