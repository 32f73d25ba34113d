// How a run went, for the player.

import { h } from "../dom.js";
import { icon } from "./icons.js";

const KEPT = {
  runs: "Saved. It counts for the clone.",
  practice: "Saved as practice.",
  "left-out": "Saved, but left out of the clone.",
};

/** Small print for the therapist, which stays in English. @param {Content} text */
export const forTherapist = (text) => h("p.therapist", { lang: "en" }, text);

/**
 * A picture, a headline, and praise or a hint.
 * @type {(words: Words, ending: Ending, score: number | undefined) => Content}
 */
export function verdict(words, { outcome, hint }, score) {
  const won = outcome === "won";
  return [
    icon(hint ? `hint.${hint}` : won ? "flag" : "pause"),
    h("h3", words(`headline.${outcome}`)),
    h("p", words(hint ? `hint.${hint}` : won ? "won" : "stopped")),
    Boolean(score) && h("p.best", icon("star"), words("points", { points: score ?? 0 })),
  ];
}

/** @type {(ending: Ending) => Content} */
export function keeping({ outcome, seconds, status, unsaved }) {
  if (unsaved) return h("p.problem", { lang: "en" }, `This run is not saved yet. ${unsaved}`);
  const notes = [outcome === "won" && `It took ${seconds.toFixed(1)} seconds.`, status && KEPT[status]];
  return forTherapist(notes.filter(Boolean).join(" "));
}
