// Telling of a correction with a way back, and damaged files with a way on.

import { post } from "../api.js";
import { button, h, toast } from "../dom.js";
import { go, refresh } from "../router.js";

const shownPlayer = () => location.hash.match(/^#\/players\/([\w-]+)/)?.[1];

/**
 * `answer` is the server's to the correction. After an undo the page is `back`, or is drawn anew.
 * The offer ends on leaving the player's pages, where it would seem to be about somebody else.
 * @type {(text: string, answer: { undo: string | null }, back?: string) => void}
 */
export function corrected(text, answer, back) {
  if (!answer.undo) return;
  const player = shownPlayer();
  const offer = toast(text, async () => {
    await post(`undo/${answer.undo}`);
    await (back ? go(back) : refresh());
  });
  addEventListener("hashchange", function withdraw() {
    if (shownPlayer() === player) return;
    offer.remove();
    removeEventListener("hashchange", withdraw);
  });
}

/**
 * The fields that differ from what the page showed. Sending only these, a page that is out of date reverts nothing.
 * @type {(fields: Record<string, string>, shown: Record<string, unknown>) => Record<string, string>}
 */
export const changesIn = (fields, shown) =>
  Object.fromEntries(Object.entries(fields).filter(([name, value]) => value !== shown[name]));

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
