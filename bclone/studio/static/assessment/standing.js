// The step in which the player stands quietly. Nothing on the screen follows their sway.

import { get, post } from "../api.js";
import { button, fill, h, link, table } from "../dom.js";
import { board } from "../inputs/board.js";
import { boardPanel } from "../pages/board_panel.js";
import { corrected } from "../pages/correcting.js";
import { wordsIn } from "../play/language.js";
import { refresh } from "../router.js";
import { capitalised } from "../words.js";
import { placeText } from "./game_settings.js";
import { fixedCross, onStage, tone } from "./stage.js";

const PLAIN = "eyes open";
const CONDITIONS = [PLAIN, "eyes closed", "eyes open on foam", "eyes closed on foam"];
const READY_SECONDS = 3;

/** @type {VisitStep} */
export async function standStep(visit, signal, next) {
  const { protocol } = await get("studio");
  const words = wordsIn(visit.player.language);
  const problem = h(".problem", { role: "alert" });
  /** @param {string} condition */
  async function measure(condition) {
    const interruption = await onStage(fixedCross(), null, async (stage) => {
      stage.say(words("getReady"));
      await stage.record(READY_SECONDS);
      stage.say(words(condition.includes("closed") ? "standEyesClosed" : "standEyesOpen"));
      tone(880);
      // Closing the eyes and settling are no part of the stand.
      await stage.record(READY_SECONDS);
      const samples = await stage.record(protocol.stand, (elapsed) => {
        stage.bar.value = elapsed / protocol.stand;
        return null;
      });
      tone(440);
      const answer = await post(`${visit.path}/stand`, { condition, samples, tare_kg: board.tare });
      if (visit.stands[condition] || condition !== PLAIN) corrected(`The stand with ${condition} is saved.`, answer);
    });
    if (interruption) return fill(problem, `${interruption} This stand was not saved.`);
    await refresh();
    document.getElementById("onward")?.focus();
  }
  const stood = Boolean(visit.stands[PLAIN]);
  const onward = link(
    stood ? ".button.primary" : ".button",
    stood || !visit.open ? "Next" : "Skip",
    `${visit.path}/${next}`,
  );
  onward.id = "onward";
  const rows = CONDITIONS.filter((condition) => visit.open || visit.stands[condition]).map((condition) => {
    const action = visit.stands[condition] ? "Repeat" : "Measure";
    return [
      capitalised(condition),
      ...cells(visit.stands[condition]),
      visit.open && button("", action, () => measure(condition), { "aria-label": `${action} ${condition}` }),
    ];
  });
  if (visit.standing.seconds) rows.push(["With the dot shown", ...cells(visit.standing), ""]);
  return [
    visit.open && boardPanel(signal),
    h(
      "section.card",
      visit.open &&
        h(
          "p",
          `The player stands as still as they can for ${protocol.stand} seconds, and sees only a cross. Stay close to them.`,
        ),
      problem,
      h(".actions", visit.open && !stood && button(".primary", "Start measuring", () => measure(PLAIN)), onward),
    ),
    h(
      "section.card",
      rows.length > 0
        ? table(["Stand", "Sway", "Left : right", "Front : back", ""], rows)
        : h("p", "This was not measured."),
      visit.rest_mm && h("p", `The player rests ${placeText(visit.rest_mm)}.`),
      h(
        "p.aside",
        "The shares are of the weight on each half of the board. They depend on where the feet are, and are not the load on each leg.",
      ),
      visit.open &&
        h(
          "p.aside",
          "Eyes closed and foam are optional. A tone starts and ends each stand. Set the zero again whenever foam is put on or taken off, and place the feet as before.",
        ),
    ),
  ];
}

/** @param {Record<string, number> | undefined} stand */
function cells(stand) {
  /** @param {number | undefined} percent */
  const shares = (percent) => (percent === undefined ? "–" : `${Math.round(percent)} : ${100 - Math.round(percent)}%`);
  return [
    stand ? `${Math.round(stand.mean_velocity_mm_s)} mm/s` : "–",
    shares(stand?.weight_left_percent),
    shares(stand?.weight_front_percent),
  ];
}
