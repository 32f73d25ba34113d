// Edits that move the level towards a target win rate.

import { post } from "../api.js";
import { button, field, fill, h } from "../dom.js";
import { timer } from "../lifetime.js";
import { percent } from "../words.js";
import { levelPicture, outline } from "./prediction.js";

// They take a second or two, so they wait until the hand rests.
const REST_MS = 500;
const ON_TARGET = 0.05;

/**
 * `highlight` gets the cells of the suggestion in view, and `apply` the edited level.
 * @param {Question} question
 * @param {{ highlight(cells: Point[]): void, apply(level: LevelDraft): void }} editor
 * @param {AbortSignal} signal
 */
export function suggestionPanel(question, { highlight, apply }, signal) {
  const target = h("input", {
    type: "number",
    min: 1,
    max: 100,
    step: "any",
    placeholder: "none",
    value: sessionStorage.target ?? "",
    oninput: update,
  });
  const list = h(".suggestions", { role: "status" });
  const body = () => ({ ...question(), target: Number(target.value) / 100 });
  const rest = timer(signal, REST_MS, ask);
  /** @type {Prediction | null} */
  let prediction = null;
  let asking = false;
  /** @type {string | null} */
  let listed = null;

  /** Suggestions for an earlier drawing go at once, since applying one would undo the later strokes. */
  function update() {
    sessionStorage.target = target.value;
    const wanted = prediction && target.value && target.validity.valid;
    if (wanted && listed === JSON.stringify(body())) return;
    listed = null;
    highlight([]);
    const hint = target.validity.valid
      ? "Give a target, and small edits that move the level towards it appear here."
      : "The target is from 1 to 100.";
    fill(list, h("p.aside", wanted ? "Looking for edits…" : hint));
    rest.cancel();
    if (wanted) rest.start();
  }

  async function ask() {
    if (asking) return;
    const asked = body();
    asking = true;
    /** @type {Suggestion[] | Error} */
    const found = await post("suggestions", asked).catch((error) => error);
    asking = false;
    if (!prediction || JSON.stringify(asked) !== JSON.stringify(body())) return update();
    rest.cancel();
    listed = JSON.stringify(asked);
    if (found instanceof Error) return fill(list, h("p.problem", found.message));
    const none =
      Math.abs(prediction.win_rate - asked.target) <= ON_TARGET
        ? "The level is on target."
        : "No small edit brings the level nearer to the target.";
    fill(list, found.length ? found.map((each) => card(asked.draft, each)) : h("p", none));
  }

  /** @type {(level: LevelDraft, suggestion: Suggestion) => Content} */
  function card(level, { sentence, cells, rows, time_limit, before, after, shut_out }) {
    const edited = { ...level, rows, time_limit };
    const on = () => highlight(cells);
    const off = () => highlight([]);
    return h(
      ".suggestion",
      { onpointerenter: on, onpointerleave: off },
      levelPicture(edited, "The level with this edit", (scene) => outline(scene, cells)),
      h(
        "",
        h("p", sentence),
        h(
          ".row",
          h("span", h("strong", `${percent(before)} → ${percent(after)}`), shut_out > 0 && `, ${shut_out} shut out`),
          button("", "Apply", () => apply(edited), { onfocus: on, onblur: off }),
        ),
      ),
    );
  }

  update();
  return {
    element: h("section.card", h("h2", "Suggested edits"), field("Target win rate, %", target), list),
    update,
    /** @param {Prediction | null} latest */
    predicted(latest) {
      prediction = latest;
      update();
    },
  };
}
