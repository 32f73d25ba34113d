// The game's centre and tilt scale on a board: where they come from, and changing them.

import { post, put } from "../api.js";
import { button, complain, field, form, h, link } from "../dom.js";
import { board } from "../inputs/board.js";
import { corrected } from "../pages/correcting.js";
import { wordsIn } from "../play/language.js";
import { refresh } from "../router.js";
import { fixedCross, onStage } from "./stage.js";

const CENTRE_SECONDS = 3;
const SCALE_SOURCES = {
  chosen: "It stays until you change it.",
  reach: "That comes from today's reach.",
  "earlier reach": "That comes from an earlier visit.",
  default: "That is the default, because no reach was measured.",
};

/** @param {Point} mm From the board's middle. */
export const placeText = ([x, y]) =>
  `${Math.abs(Math.round(x))} mm ${x < 0 ? "left" : "right"} of the board's middle, and ${Math.abs(Math.round(y))} mm ${y < 0 ? "behind" : "ahead of"} it`;

/** @param {Visit} visit */
export const centreText = ({ rest_mm: rest }) =>
  rest
    ? `The game is level where the player rests, ${placeText(rest)}.`
    : "The game is level at the board's middle, because the player's place of rest was not measured.";

const SIDES = ["left", "right", "forward", "back"];
/** @param {Scale} scale */
const bySide = (scale) => (scale.length === 2 ? [scale[0], scale[0], scale[1], scale[1]] : scale);

/** @param {Scale} scale */
export function scaleText(scale) {
  const mm = bySide(scale).map(Math.round);
  return `${mm[0]} mm left, ${mm[1]} mm right, ${mm[2]} mm forward or ${mm[3]} mm back`;
}

/** @param {Scale} scale */
export const scaleFields = (scale) =>
  h(
    ".row.wide",
    bySide(scale).map((value, index) =>
      field(
        `Full tilt ${SIDES[index]}, mm`,
        h("input", { type: "number", name: SIDES[index], min: 10, max: 300, step: "any", required: true, value }),
      ),
    ),
  );

/** @param {Record<string, string>} fields */
export const scaleIn = (fields) => SIDES.map((side) => +fields[side]);

/** @param {Visit} visit */
const settingsText = (visit) =>
  `${centreText(visit)} A full tilt is a lean of ${scaleText(visit.game.tilt_scale_mm)}. ${SCALE_SOURCES[visit.game.scale_source]}`;

/**
 * Names them in the steps that play.
 * @param {Visit} visit
 */
export const gameSettingsNote = (visit) =>
  h(
    !visit.rest_mm || visit.game.scale_source === "default" ? "p.notice" : "p.aside",
    settingsText(visit),
    " ",
    link("", "Change these", `${visit.path}/reach`),
  );

/** @param {Visit} visit */
export function gameSettings(visit) {
  const scale = visit.game.tilt_scale_mm;
  const suggested = visit.suggested_scale_mm;
  /** @param {number[]} mm */
  async function save(mm) {
    const answer = await put(`${visit.path}/scale`, { mm });
    await refresh();
    corrected(`A full tilt is now ${scaleText(mm)}.`, answer);
  }
  async function recentre() {
    const interruption = await onStage(fixedCross(), null, async (stage) => {
      stage.say(wordsIn(visit.player.language)("restAndLook"));
      await stage.record(1);
      const answer = await post(`${visit.path}/centre`, {
        samples: await stage.record(CENTRE_SECONDS),
        tare_kg: board.tare,
      });
      corrected("The game is now level where the player rests.", answer);
    });
    if (interruption) complain(interruption);
    else await refresh();
  }
  const follow =
    suggested &&
    String(suggested) !== String(scale) &&
    button("", `Use today's reach (${bySide(suggested).join(", ")} mm)`, () => save(suggested));
  return h(
    "section.card",
    h("h2", "Centre and tilt scale"),
    h("p", settingsText(visit)),
    visit.runs.some((run) => run.status === "runs") &&
      h(
        "p.notice",
        "Runs were played with this scale, so it no longer follows the reach. Changing it leaves them out.",
      ),
    form(
      [scaleFields(scale), h("p.aside", "With a smaller full tilt, less lean rolls the ball that way.")],
      [h("button", { id: "scale" }, "Change the scale"), follow, button("", "Take the centre now", recentre)],
      (fields) => save(scaleIn(fields)),
    ),
  );
}
