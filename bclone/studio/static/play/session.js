// A training session as the player meets it: level after level, with rests between them and a summary at the end.

import { get, post } from "../api.js";
import { weightMeter } from "../assessment/weight_meter.js";
import { h } from "../dom.js";
import { refresh } from "../router.js";
import { checkServer } from "../status.js";
import { playRun } from "./game.js";
import { icon } from "./icons.js";
import { wordsIn } from "./language.js";
import { rest } from "./rest.js";
import { sound } from "./sound.js";
import { isBestSession, sum, summary } from "./summary.js";

const BETWEEN_LEVELS_MS = 3000;

/** A first session has nothing to beat. @param {Scores} scores */
function isBestRun({ runs, other_best_run: others }) {
  return others !== null && (runs.at(-1) ?? 0) > Math.max(others, ...runs.slice(0, -1));
}

/** @type {(visit: Visit, path: string) => Promise<void>} */
export async function train(visit, path) {
  const words = wordsIn(visit.player.language);
  /** @type {() => Promise<[Training, Scores]>} */
  const load = () => Promise.all([get(path), get(`${visit.path}/scores`)]);
  /** @param {PauseCause | "rest"} event */
  const note = (event) => post(`${path}/events`, { event });
  let [state, scores] = await load();

  /** @type {import("./game.js").Sequence["interlude"]} */
  async function interlude(outcome, signal) {
    const wasEased = state.next?.eased;
    [state, scores] = await load();
    const { next, repetitions } = state;
    const bestRun = outcome === "won" && isBestRun(scores);
    if (next ? bestRun : isBestSession(scores)) sound("best");
    if (!next) return { headline: words("complete"), content: summary(words, scores, repetitions) };
    const news = [
      bestRun && h("p.best", icon("cup"), words("bestRun")),
      next.eased && (!wasEased || outcome === "timeout") && h("p", words("gentler")),
    ];
    if (next.rest) {
      await note("rest");
      return { headline: words("rest"), content: [rest(words, next.rest_seconds, signal), news], next: "button" };
    }
    if (outcome === "timeout") return { content: [news, h("p", words("sessionWaits"))], next: "button" };
    return { content: [news, h("p", words("nextComing"))], next: "unasked" };
  }

  /** @param {PauseCause} cause */
  const interrupted = (cause) => note(cause).catch(checkServer);
  const opening = { player: visit.player.id, visit: visit.id, level: null };
  /** @param {AbortSignal} signal */
  const besideTitle = (signal) => visit.device === "board" && weightMeter(state.side_to_load, signal, true);
  const sequence = { title: words("training"), besideTitle, restMs: BETWEEN_LEVELS_MS, interlude };
  const standing = () => ({
    score: sum(scores.runs),
    repetitions: state.repetitions,
    seconds: 60 * (state.aims?.minutes ?? 1),
    secondsLeft: state.seconds_left ?? 0,
  });
  while (
    (await playRun({ opening, device: visit.device, words, sequence, standing: standing(), interrupted })) !== "done"
  );
  await Promise.all([checkServer(), refresh()]);
}
