// A visit's probes: short levels that follow each other until enough is known, and how the doubt shrinks.

import { get, messageOf, post } from "../api.js";
import { button, h, svg } from "../dom.js";
import { forTherapist } from "../play/ending.js";
import { playRun } from "../play/game.js";
import { wordsIn } from "../play/language.js";
import { go, refresh } from "../router.js";
import { checkServer } from "../status.js";
import { counted } from "../words.js";

const REST_MS = 1500;
const CHART = { width: 320, height: 96, left: 30, top: 8, bottom: 76, mostDoubt: 0.5 };
/** @param {number} share */
const points = (share) => Math.round(100 * share);
/** @param {number} seconds */
const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
/** @param {Probes} state */
const played = ({ seconds, most_seconds: most }) => `${clock(seconds)} of at most ${clock(most)} minutes played`;

/** @type {(visit: Visit) => Promise<Content>} */
export async function probesPanel(visit) {
  /** @type {(...content: Content[]) => Content} */
  const card = (...content) => h("section.card", h("h2", "Probes"), content);
  /** @param {string} label */
  const start = (label) => button(".primary", label, () => playProbes(visit), { id: "probe" });
  /** @type {Probes | Error | null} */
  const state = await get(`${visit.path}/probes`).catch((error) => new Error(messageOf(error)));
  if (state instanceof Error) return card(h("p.problem", state.message));
  if (!state) {
    return card(
      h(
        "p",
        "Short levels follow each other without a click, for five minutes of play at most. They begin gently and are then chosen at the edge of the player's skill, so tell the player that losing about one ball in three is expected.",
      ),
      h(".actions", start("Start the probes")),
    );
  }
  const doubt = points(state.doubts.at(-1) ?? 0);
  return card(
    h("p", `${counted(state.doubts.length - 1, "probe")}, ${played(state)}. `, state.reason),
    doubtChart(state),
    h(
      "p",
      `Where a win rate of 50% is predicted, the player's own is now likely to lie between ${50 - doubt}% and ${50 + doubt}%. That is a rough 90% interval, and the fit gives its own.`,
    ),
    !state.reason && [
      h(".actions", start("Go on with the probes")),
      h("p.aside", "To stop early, fit the clone to the runs so far."),
    ],
  );
}

/** @param {Probes} state */
function doubtChart({ doubts }) {
  const { width, height, left, top, bottom, mostDoubt } = CHART;
  /** @param {number} doubt */
  const y = (doubt) => bottom - ((bottom - top) * doubt) / mostDoubt;
  const line = doubts.map((doubt, index) => [left + ((width - left - 4) * index) / (doubts.length - 1), y(doubt)]);
  const [first, last] = [doubts[0], doubts.at(-1) ?? 0].map(points);
  const caption = `Doubt: ±${first} points at first, ±${last} now`;
  /** @type {(text: string, x: number, y: number, anchor: string) => Content} */
  const label = (text, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, text);
  return svg(
    "svg",
    { class: "doubt", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": caption, fill: "currentColor" },
    svg("polygon", { points: [[left, bottom], ...line, [width - 4, bottom]].join(" "), opacity: 0.2 }),
    svg("polyline", { points: line.join(" "), fill: "none", stroke: "currentColor", "stroke-width": 2 }),
    [0, mostDoubt].map((doubt) => label(String(points(doubt)), left - 6, y(doubt) + 4, "end")),
    label(caption, left, height - 3, "start"),
  );
}

/** @type {(visit: Visit) => Promise<void>} */
async function playProbes(visit) {
  // A run after the fit would put the visit's clone out of date.
  const queueWaits = visit.suggested.some(
    (level) => level.queued && !visit.runs.some((run) => run.level_id === level.id && run.status === "runs"),
  );
  let fitting = false;
  const words = wordsIn(visit.player.language);
  /** @type {import("../play/game.js").Sequence["interlude"]} */
  async function interlude(outcome) {
    /** @type {Probes | null} */
    const state = await get(`${visit.path}/probes`);
    if (!state) return { content: forTherapist("This run does not count, because the visit's set-up has changed.") };
    /** @type {(word: Word, note: string) => Content} */
    const told = (word, note) => [h("p", words(word)), forTherapist(note), doubtChart(state)];
    if (state.reason && queueWaits)
      return { content: told("probesDone", `${state.reason} A queued level is still to be played.`) };
    if (state.reason) {
      await post(`${visit.path}/fit`);
      fitting = true;
      return { content: told("probesDone", `${state.reason} The clone is being fitted.`), done: "See the result" };
    }
    if (outcome === "timeout") return { content: told("sessionWaits", `${played(state)}.`), next: "button" };
    return { content: told("nextComing", `${played(state)}.`), next: "unasked" };
  }
  const opening = { player: visit.player.id, visit: visit.id, level: null, probe: true };
  const sequence = { title: words("probes"), restMs: REST_MS, interlude };
  for (let choice = "onward"; choice !== "done"; ) {
    choice = await playRun({ opening, device: visit.device, words, sequence, brisk: choice === "unasked" });
  }
  // Unless the therapist has left for another page.
  const onward = fitting && location.hash === `#/${visit.path}/play`;
  await Promise.all([checkServer(), onward ? go(`${visit.path}/result`) : refresh()]);
}
