// The bar above the board. What the player needs is in its middle, and the therapist's controls are at the side.

import { button, fill, h } from "../dom.js";
import { icon } from "./icons.js";
import { preferences } from "./preferences.js";
import { prepareSound } from "./sound.js";

/**
 * How far a session had come when a run began.
 * @typedef {{ score: number, repetitions: Training["repetitions"], seconds: number, secondsLeft: number }} Standing
 */

/** @type {(element: HTMLElement, text: string) => void} */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {Words} words */
function soundButton(words) {
  const show = () => {
    fill(toggle, icon(preferences.muted ? "muted" : "sound"));
    toggle.ariaPressed = String(!preferences.muted);
  };
  function change() {
    preferences.muted = !preferences.muted;
    prepareSound();
    show();
  }
  const toggle = button(".tool", "", change, { "aria-label": words("sound"), title: words("sound") });
  show();
  return toggle;
}

export const leaveFullScreen = () => document.fullscreenElement && document.exitFullscreen();

/** @type {(words: Words) => Content} */
function fullScreenButton(words) {
  const change = () => leaveFullScreen() ?? document.documentElement.requestFullscreen();
  const label = words("fullScreen");
  return (
    document.fullscreenEnabled && button(".tool", icon("fullScreen"), change, { "aria-label": label, title: label })
  );
}

/** @type {(given: { words: Words, pause: HTMLElement, racing: boolean, standing?: Standing }) => { element: HTMLElement, title: HTMLElement, show(view: BoardView): void }} */
export function gameBar({ words, pause, racing, standing }) {
  const [title, clock, bubble, points, leans] = [h("h2"), h(".clock"), h("i"), h("span"), h("span")];
  const score = h(".tally", { hidden: true, role: "group", "aria-label": words("score") }, icon("star"), points);
  const dose = standing?.repetitions;
  const progress = h("progress", { max: 100, "aria-label": words(dose ? "total.leans" : "timePlayed") });
  const element = h(
    ".bar",
    h(".side", title, racing && h("span", `◌ ${words("clone")}`)),
    h(".middle", h(".tallies", score, clock, dose && h(".tally", icon("ramp"), leans)), standing && progress),
    h(
      ".side",
      h(".spirit-level", { "aria-hidden": "true" }, bubble),
      soundButton(words),
      fullScreenButton(words),
      pause,
    ),
  );
  /** @param {BoardView} view */
  function show({ tilt, seconds, scoring, ramp }) {
    bubble.style.transform = `translate(${19 * tilt[0]}px, ${-19 * tilt[1]}px)`;
    // A clock beside a score would ask for haste.
    if (score.hidden !== !scoring) [score.hidden, clock.hidden] = [!scoring, Boolean(scoring)];
    if (!scoring) return write(clock, `${Math.floor(seconds)} s`);
    write(points, String((standing?.score ?? 0) + scoring.score));
    // A count that rose half way up a ramp would say to let go.
    if (!standing || ramp?.climbed) return;
    const done = (dose?.done ?? 0) + scoring.repetitions;
    if (dose) write(leans, `${done} / ${dose.prescribed}`);
    const share = dose ? done / dose.prescribed : 1 - (standing.secondsLeft - seconds) / standing.seconds;
    if (progress.getAttribute("value") !== String(Math.round(100 * share))) progress.value = Math.round(100 * share);
  }
  return { element, title, show };
}
