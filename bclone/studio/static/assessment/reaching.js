// The step in which the player leans towards eight targets, or four. Each is saved as soon as it is done.

import { get, post, remove } from "../api.js";
import { button, h, link, table } from "../dom.js";
import { board } from "../inputs/board.js";
import { centreOfPressure } from "../inputs/wii.js";
import { everyFrame } from "../lifetime.js";
import { boardPanel } from "../pages/board_panel.js";
import { corrected } from "../pages/correcting.js";
import { wordsIn } from "../play/language.js";
import { refresh } from "../router.js";
import { capitalised } from "../words.js";
import { gameSettings } from "./game_settings.js";
import { onStage, tone } from "./stage.js";
import { BEARINGS, targetPicture } from "./target_picture.js";

const EIGHT = Object.keys(BEARINGS);
const FOUR = EIGHT.slice(0, 4);
const RETURN_SECONDS = 2;
// A slow player gets this much longer to come back to the middle.
const LONGEST_WAIT_SECONDS = 5;
const AT_REST_MM = 20;
const SKIPPED = "The target was skipped.";

/** For each visit, why its targets were broken off, and those still to come. @type {Map<string, { why: string, left: string[] }>} */
const interruptions = new Map();

/** @type {VisitStep} */
export async function reachStep(visit, signal, next) {
  const { protocol } = await get("studio");
  const missing = EIGHT.filter((direction) => !visit.targets[direction] && !(direction in visit.reach_mm));
  const begun = missing.length < EIGHT.length;
  const interruption = interruptions.get(visit.path);
  const onward = link(
    begun && !interruption ? ".button.primary" : ".button",
    begun || !visit.open ? "Next" : "Skip",
    `${visit.path}/${next}`,
  );
  /** @param {string[]} directions */
  async function measure(directions) {
    const left = [...directions];
    const why = await leanTowards(left, visit, protocol);
    if (why) interruptions.set(visit.path, { why, left });
    else interruptions.delete(visit.path);
    await refresh();
    /** @type {HTMLElement | null} */ (document.querySelector(".targets .primary"))?.focus();
  }
  /** @param {string} direction */
  async function clear(direction) {
    const answer = await remove(`${visit.path}/reach/${direction}`);
    await refresh();
    corrected(`The target ${direction} has no value now.`, answer);
  }
  /** @param {string} direction */
  function rowButtons(direction) {
    /** @type {(label: string, action: () => unknown) => Content} */
    const act = (label, action) => button(".quiet", label, action, { "aria-label": `${label} ${direction}` });
    const again = () => measure([direction]);
    return h(
      ".row",
      missing.includes(direction)
        ? act("Measure", again)
        : [act("Repeat", again), act("Clear", () => clear(direction))],
    );
  }
  const rows = EIGHT.filter((direction) => visit.open || !missing.includes(direction)).map((direction) => [
    h("span.whole", capitalised(direction)),
    ...cells({ ...visit.targets[direction], held_mm: visit.reach_mm[direction] ?? visit.targets[direction]?.held_mm }),
    visit.open && rowButtons(direction),
  ]);
  const results = h(
    "section.card.leans",
    table(
      ["Target", "Held, mm", "Reaction, s", "Speed, mm/s", "First reach, mm", "Furthest, mm", "Control, %", ""],
      rows,
    ),
    Object.entries(visit.targets).map(
      ([direction, { problem }]) => problem && h("p.aside", `${capitalised(direction)}: ${problem}`),
    ),
    h(
      "p.aside",
      "Held is the best mean over five seconds, and is the reach that reports follow. Control is 100% for a straight lean.",
    ),
  );
  if (!visit.open)
    return [begun ? results : h("section.card", h("p", "This was not measured.")), h(".actions", onward)];
  const starts = begun
    ? [
        !interruption && missing.length > 0 && button("", "Measure the others", () => measure(missing)),
        button("", "Repeat them all", () => measure(EIGHT.filter((direction) => !missing.includes(direction)))),
      ]
    : [
        button(interruption ? "" : ".primary", "Start eight targets", () => measure(EIGHT)),
        button("", "Start four targets", () => measure(FOUR)),
      ];
  return [
    boardPanel(signal),
    h(
      "section.card.targets",
      h(
        "p",
        `At the tone and the arrow, the player leans that way as quickly, straight and far as is safe, and holds it until the arrow goes after ${protocol.lean} seconds. The feet stay in place. Tell them that the targets are out of reach, and stay close.`,
      ),
      interruption &&
        h(
          ".problem",
          { role: "alert" },
          interruption.why,
          begun && " The targets that were done are saved. Check the feet before you go on.",
        ),
      h(
        ".actions",
        interruption &&
          button(".primary", `Go on (${interruption.left.length} left)`, () => measure(interruption.left)),
        begun ? [onward, starts] : [starts, onward],
      ),
    ),
    results,
    gameSettings(visit),
  ];
}

/** @param {Partial<Target>} target */
function cells(target) {
  return [
    target.held_mm?.toFixed(0),
    target.reaction_seconds?.toFixed(2),
    target.speed_mm_s?.toFixed(0),
    target.first_reach_mm?.toFixed(0),
    target.furthest_reach_mm?.toFixed(0),
    target.directional_control_percent?.toFixed(0),
  ].map((text) => text ?? "–");
}

/**
 * Takes each target off `left` once it is saved or skipped. Gives the reason if that was broken off.
 * @type {(left: string[], visit: Visit, protocol: Answers["studio"]["protocol"]) => Promise<string | null>}
 */
function leanTowards(left, visit, protocol) {
  const words = wordsIn(visit.player.language);
  const picture = targetPicture();
  const count = left.length;
  let rest = visit.rest_mm;
  let skipping = false;
  const skipped = () => (skipping ? SKIPPED : null);
  const fromRest = () => centreOfPressure(board.loads).map((mm, axis) => (rest ? mm - rest[axis] : 0));

  /** @type {(stage: import("./stage.js").MeasuringStage, side: string) => Promise<unknown>} */
  async function lean(stage, side) {
    picture.cue(null);
    stage.bar.value = 0;
    stage.say(words("restInMiddle", { number: count - left.length + 1, count }));
    // The wait varies, so that the cue cannot be foreseen.
    await stage.record(RETURN_SECONDS + Math.random(), skipped);
    rest ??= centreOfPressure(board.loads);
    for (let waited = 0; waited < LONGEST_WAIT_SECONDS && Math.hypot(...fromRest()) > AT_REST_MM; waited++) {
      await stage.record(1, skipped);
    }
    let cued = 0;
    const samples = await stage.record(protocol.rest + protocol.lean, (elapsed) => {
      if (!cued && elapsed >= protocol.rest) {
        cued = elapsed;
        picture.cue(side);
        stage.say(words.towards("leanAndHold", side));
        tone(880);
      }
      if (cued) stage.bar.value = (elapsed - cued) / protocol.lean;
      return skipped();
    });
    picture.cue(null);
    tone(440);
    return post(`${visit.path}/reach`, [{ side, samples, cue_seconds: cued, tare_kg: board.tare }]);
  }

  const skip = button("", "Skip this target", () => (skipping = true));
  return onStage(picture.element, skip, async (stage) => {
    everyFrame(stage.signal, () => board.problem || picture.lean(fromRest()));
    for (; left.length > 0; left.shift()) {
      skipping = false;
      await lean(stage, left[0]).catch(async (error) => {
        if (error.message !== SKIPPED) throw error;
        const answer = await remove(`${visit.path}/reach/${left[0]}`);
        if (visit.targets[left[0]]) corrected(`The target ${left[0]} has no value now.`, answer);
      });
    }
  });
}
