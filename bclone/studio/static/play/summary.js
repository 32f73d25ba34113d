// What the player sees at the end of a session.

import { get } from "../api.js";
import { button, h, modal } from "../dom.js";
import { icon } from "./icons.js";
import { wordsIn } from "./language.js";
import { screenKind } from "./preferences.js";

const MOST_BARS = 8;
/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** A first session has nothing to beat. @param {Scores} scores */
export const isBestSession = ({ runs, other_sessions: others }) => others.length > 0 && sum(runs) > Math.max(...others);

/** @type {(words: Words, scores: Scores, repetitions: Training["repetitions"]) => Content} */
export function summary(words, scores, repetitions) {
  /** @type {(picture: import("./icons.js").Icon, value: string | number, label: Word) => Content} */
  const total = (picture, value, label) => h("", icon(picture), h("b", value), words(label));
  const sessions = [...scores.other_sessions, sum(scores.runs)];
  const [best, latest] = [Math.max(...sessions), sessions.slice(-MOST_BARS)];
  return [
    h(
      ".totals",
      total("star", sum(scores.runs), "total.points"),
      repetitions && total("ramp", `${repetitions.done} / ${repetitions.prescribed}`, "total.leans"),
      total("flag", scores.wins, "total.wins"),
    ),
    sessions.length > 1 && [
      h(
        ".sessions",
        { role: "img", "aria-label": words("sessions", { points: latest.join(", ") }) },
        latest.map((points) => h("i", { style: `height: ${(100 * points) / (best || 1)}%` })),
      ),
      isBestSession(scores)
        ? h("p.best", icon("cup"), words("bestSession"))
        : h("p", words("personalBest", { points: best })),
    ],
    h("p", words("thanks")),
  ];
}

/**
 * For a session that the therapist ended, or to see it again.
 * @type {(visit: Visit, state: Training) => Content}
 */
export function summaryButton(visit, state) {
  return button("", "Show the player their summary", async () => {
    const words = wordsIn(visit.player.language);
    const content = summary(words, await get(`${visit.path}/scores`), state.repetitions);
    const close = button(".primary", words("done"), () => dialog.close());
    const message = h(".message.whole-screen", h("h3", words("summary")), content, h(".actions", close));
    const dialog = modal(screenKind(), words("summary"), message);
    dialog.lang = words.code;
  });
}
