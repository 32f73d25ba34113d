// The two measurements on the board: standing still, and reach with the tilt scale that follows from it.

import { get, messageOf, post, put } from "../api.js";
import { button, field, fill, form, h, link, table } from "../dom.js";
import { board } from "../inputs/board.js";
import { refresh } from "../router.js";
import { boardPanel, leanPicture } from "./board_panel.js";
import { corrected } from "./correcting.js";

/** @type {Record<string, string>} */
const LEANS = { left: "← Lean left", right: "Lean right →", forward: "↑ Lean forward", back: "↓ Lean back" };
const REST_SECONDS = 2;
/** @param {number} value */
const mm = (value) => `${Math.round(value)} mm`;

/** @type {VisitStep} */
export async function standStep(visit, signal, next) {
  const { protocol } = await get("studio");
  const { standing, centre_mm: centre } = visit;
  const result =
    centre &&
    table(
      ["Standing still", ""],
      [
        ["Sideways", `${mm(Math.abs(centre[0]))} ${centre[0] < 0 ? "left" : "right"} of the middle`],
        ["Forward and back", `${mm(Math.abs(centre[1]))} ${centre[1] < 0 ? "behind" : "ahead of"} the middle`],
        ["Sway", standing.mean_velocity_mm_s ? `${mm(standing.mean_velocity_mm_s)}/s` : "–"],
      ],
    );
  const about = `Stand comfortably for ${protocol.stand} seconds. This place will be level in the game, so measure again if the feet move.`;
  return measuring(visit, signal, next, about, result, async (phase) => {
    await phase("Get ready…", REST_SECONDS);
    return post(`${visit.path}/stand`, {
      samples: await phase("Stand still, and look ahead", protocol.stand),
      tare_kg: board.tare,
    });
  });
}

/** @type {VisitStep} */
export async function reachStep(visit, signal, next) {
  if (visit.open && !visit.centre_mm) {
    return h(
      "section.card",
      h("p", "Reach counts from where the player stands at rest, so that is measured first."),
      h(".actions", link(".button.primary", "Go to Stand still", `${visit.path}/stand`)),
    );
  }
  const { protocol } = await get("studio");
  const sides = Object.keys(LEANS);
  const result =
    visit.suggested_scale_mm &&
    table(
      ["Reach", ""],
      sides.map((side) => [side[0].toUpperCase() + side.slice(1), mm(visit.reach_mm[side])]),
    );
  const about = `Lean as far as is safe and hold it, without moving the feet: ${protocol.lean} seconds each way, ${protocol.rounds} times over. Stay close to the player.`;
  // Kept if the measurement is interrupted, so that it goes on where it stopped.
  /** @type {object[]} */
  const leans = [];
  const step = measuring(visit, signal, next, about, result, async (phase) => {
    while (leans.length < protocol.rounds * sides.length) {
      const side = sides[leans.length % sides.length];
      await phase(`Back to the middle (${leans.length + 1} of ${protocol.rounds * sides.length})`, REST_SECONDS);
      leans.push({ side, samples: await phase(`${LEANS[side]}, and hold`, protocol.lean), tare_kg: board.tare });
    }
    return post(`${visit.path}/reach`, leans.splice(0));
  });
  return [step, visit.open && scalePanel(visit)];
}

/** @typedef {(instruction: string, seconds: number) => Promise<Sample[]>} Phase Shows the instruction, and records. */

/**
 * @param {Visit} visit
 * @param {AbortSignal} signal
 * @param {string} next
 * @param {string} about
 * @param {Content} result
 * @param {(phase: Phase) => Promise<{ undo: string }>} measure Gives the server's answer.
 */
function measuring(visit, signal, next, about, result, measure) {
  const onward = link(result ? ".button.primary" : ".button", result ? "Next" : "Skip", `${visit.path}/${next}`);
  if (!visit.open) return h("section.card", result || h("p", "This was not measured."), h(".actions", onward));
  const instruction = h(".instruction", { role: "status" });
  const bar = h("progress", { max: 1, value: 0, "aria-label": "Time" });
  let stopped = false;
  const stop = button("", "Stop", () => (stopped = true));
  const idle = h("");
  const active = h("", { hidden: true }, instruction, bar, h(".actions", stop));
  const problem = h(".problem", { role: "alert" });
  /** @type {Phase} */
  function phase(text, seconds) {
    fill(instruction, text);
    return board.record(seconds, (share) => {
      bar.value = share;
      return stopped || signal.aborted ? "The measurement was stopped." : null;
    });
  }
  const start = button(result ? "" : ".primary", result ? "Measure again" : "Start measuring", async () => {
    stopped = false;
    idle.hidden = true;
    active.hidden = false;
    stop.focus();
    try {
      const answer = await measure(phase);
      await refresh();
      if (result) corrected("Measured again. The runs so far keep their values.", answer);
      document.getElementById("onward")?.focus();
    } catch (error) {
      idle.hidden = false;
      active.hidden = true;
      fill(problem, messageOf(error));
      start.focus();
    }
  });
  onward.id = "onward";
  // Without a centre there is no game, so standing cannot be skipped.
  const mayGoOn = result || (visit.centre_mm && visit.tilt_scale_mm);
  fill(idle, h("p", about), result, problem, h(".actions", result ? [onward, start] : [start, mayGoOn && onward]));
  return [boardPanel(signal), h("section.card.two", h("", idle, active), leanPicture(signal))];
}

/** @param {Visit} visit */
function scalePanel(visit) {
  const { tilt_scale_mm: scale, suggested_scale_mm: suggested } = visit;
  const inputs = ["x", "y"].map((name, axis) =>
    h("input", { type: "number", name, min: 10, max: 300, step: "any", required: true, value: scale?.[axis] ?? "" }),
  );
  const counted = visit.runs.filter((run) => run.status === "runs");
  /** @param {number[]} values */
  async function save(values) {
    const answer = await put(`${visit.path}/scale`, { mm: values });
    await refresh();
    corrected(`A full tilt is now ${values.join(" by ")} mm.`, answer);
  }
  const follow =
    suggested &&
    String(suggested) !== String(scale) &&
    button("", `Use today's reach (${suggested.join(" by ")} mm)`, () => save(suggested));
  return h(
    "section.card",
    h("h2", "Tilt scale"),
    h(
      "p.aside",
      "How far the player must lean for a full tilt. Smaller is easier. The first reach test sets it, and it carries over to later visits unless you change it.",
    ),
    counted.length > 0 &&
      h("p.notice", "Changing it now leaves out the runs so far, because they were played with this scale."),
    form(
      h(".row.wide", field("Sideways, mm", inputs[0]), field("Forward, mm", inputs[1])),
      [h("button", { id: "scale" }, "Change the scale"), follow],
      ({ x, y }) => save([+x, +y]),
    ),
  );
}
