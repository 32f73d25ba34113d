// The game's centre and tilt scale on a board: where they come from, and changing them.

import { post, put } from "../api.js";
import { button, complain, field, form, h, link } from "../dom.js";
import { board } from "../inputs/board.js";
import { corrected } from "../pages/correcting.js";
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

/** @param {Visit} visit */
function settingsText(visit) {
  const [x, y] = visit.game.tilt_scale_mm.map(Math.round);
  return `${centreText(visit)} A full tilt is a lean of ${x} mm sideways or ${y} mm forward or back. ${SCALE_SOURCES[visit.game.scale_source]}`;
}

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
  const inputs = ["x", "y"].map((name, axis) =>
    h("input", { type: "number", name, min: 10, max: 300, step: "any", required: true, value: scale[axis] }),
  );
  /** @param {number[]} mm */
  async function save(mm) {
    const answer = await put(`${visit.path}/scale`, { mm });
    await refresh();
    corrected(`A full tilt is now ${mm.join(" by ")} mm.`, answer);
  }
  async function recentre() {
    const interruption = await onStage(fixedCross(), null, async (stage) => {
      stage.say("Rest, and look at the cross");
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
    button("", `Use today's reach (${suggested.join(" by ")} mm)`, () => save(suggested));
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
      [
        h(".row.wide", field("Sideways, mm", inputs[0]), field("Forward, mm", inputs[1])),
        h("p.aside", "A smaller scale makes the game easier."),
      ],
      [h("button", { id: "scale" }, "Change the scale"), follow, button("", "Take the centre now", recentre)],
      ({ x, y }) => save([+x, +y]),
    ),
  );
}
