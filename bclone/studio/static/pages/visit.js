// The guided visit: its steps in order, and the first and the last of them.

import { get, messageOf, post, put, remove } from "../api.js";
import { feetStep } from "../assessment/feet.js";
import { reachStep } from "../assessment/reaching.js";
import { standStep } from "../assessment/standing.js";
import { button, choices, chosenIn, complain, field, fill, find, form, h, heading, link } from "../dom.js";
import { likelyDevice } from "../inputs/devices.js";
import { screenCard } from "../play/settings.js";
import { go, refresh } from "../router.js";
import { jobPanel, runningJob } from "../status.js";
import { DEVICES, day, fileTag, SIDES, SUPPORTS, simulatedBadge } from "../words.js";
import { changesIn, corrected, damagedFiles } from "./correcting.js";
import { embeddedReport } from "./embedded.js";
import { importStep } from "./importing.js";
import { moveTo } from "./moving.js";
import { playStep } from "./playing.js";
import { trainStep } from "./training.js";

/** @param {Visit} visit */
const onlyFiles = (visit) => visit.device === "files";
/** @param {Visit} visit */
const onBoard = (visit) => visit.device === "board";
/** @type {Record<string, { label: string, content: VisitStep, done(visit: Visit): boolean, when?(visit: Visit): boolean }>} */
const STEPS = {
  setup: { label: "Set up", content: setupStep, done: () => true },
  feet: {
    label: "Feet",
    content: feetStep,
    done: (visit) => Boolean(visit.feet),
    when: (visit) => onBoard(visit) && (visit.open || Boolean(visit.feet)),
  },
  stand: {
    label: "Stand still",
    content: standStep,
    done: (visit) => Object.keys({ ...visit.stands, ...visit.standing }).length > 0,
    when: onBoard,
  },
  reach: { label: "Reach", content: reachStep, done: (visit) => Boolean(visit.suggested_scale_mm), when: onBoard },
  play: { label: "Play", content: playStep, done: (visit) => visit.runs.some((run) => run.status === "runs") },
  result: {
    label: "Result",
    content: resultStep,
    done: (visit) => visit.fitted || (onlyFiles(visit) && visit.imported > 0),
  },
  train: {
    label: "Train",
    content: trainStep,
    done: (visit) => visit.trained,
    when: (visit) => visit.open || visit.trained,
  },
  import: {
    label: "Import",
    content: importStep,
    done: (visit) => visit.imported > 0,
    when: (visit) => !visit.player.simulated,
  },
};
const WITHOUT_A_GAME = ["setup", "import", "result"];
/** @param {PlayerName} player */
const crumbs = (player) => [
  ["Players", ""],
  [player.code, `players/${player.id}`],
];

/** @type {Page} */
export async function newVisitPage(_signal, id) {
  /** @type {Player} */
  const player = await get(`players/${id}`);
  const previous = player.history.at(-1);
  const last = { support: "none", ...previous, device: likelyDevice(previous?.device) };
  const fields = setupFields({ ...last, affected_side: player.affected_side, notes: "" }, false);
  const today = new Date(Date.now() - 60_000 * new Date().getTimezoneOffset()).toISOString().slice(0, 10);
  const date = h("input", { type: "date", name: "date", value: today, min: "2000-01-01", max: today, required: true });
  const dateField = field("The day on which the files were recorded", date);
  const filled = form(
    [fields[0], dateField, fields.slice(1)],
    h("button.primary", "Start the visit"),
    async (setup) => {
      go(`players/${id}/visits/${(await post(`players/${id}/visits`, setup)).id}`);
    },
  );
  function showDateForFiles() {
    dateField.hidden = date.disabled = chosenIn(fields[0]) !== "files";
  }
  filled.onchange = showDateForFiles;
  showDateForFiles();
  return [heading(crumbs(player), "New visit"), h("section.card", filled)];
}

/** @type {Page} */
export async function visitPage(signal, path, asked) {
  /** @type {Visit} */
  const visit = { ...(await get(path)), path };
  const names = onlyFiles(visit)
    ? WITHOUT_A_GAME
    : Object.keys(STEPS).filter((name) => STEPS[name].when?.(visit) ?? true);
  const due = STEPS.result.done(visit)
    ? "result"
    : visit.runs.length
      ? "play"
      : names.find((name) => !STEPS[name].done(visit));
  const current = names.includes(asked) ? asked : visit.open && visit.session_waits ? "train" : (due ?? "result");
  // So that finishing a step does not turn the page by itself.
  if (location.hash === `#/${path}`) history.replaceState(null, "", `#/${path}/${current}`);
  const steps = names.map((name, index) => {
    const mark = STEPS[name].done(visit)
      ? h("b", { role: "img", "aria-label": "done" }, "✓")
      : h("b", name === "import" && !onlyFiles(visit) ? "+" : index + 1);
    return h(
      "li",
      h(
        "a",
        { href: `#/${path}/${name}`, "aria-current": name === current ? "step" : undefined },
        mark,
        STEPS[name].label,
      ),
    );
  });
  return [
    heading(crumbs(visit.player), [`${visit.player.code}, ${day(visit.date)}`, simulatedBadge(visit.player)]),
    h(
      "nav",
      { "aria-label": "Steps of the visit", "data-takes-files": visit.player.simulated ? undefined : path },
      h("ol.steps", steps),
    ),
    damagedFiles(visit.player.id, visit.damaged),
    await STEPS[current].content(visit, signal, names[names.indexOf(current) + 1]),
  ];
}

/** @type {(visit: Pick<Visit, "device" | "affected_side" | "support" | "notes">, started: boolean) => HTMLElement[]} */
function setupFields(visit, started) {
  return [
    choices("Played with", "device", DEVICES, visit.device, started),
    choices("Affected side", "affected_side", SIDES, visit.affected_side),
    choices("Support while playing", "support", SUPPORTS, visit.support),
    field("Notes for the report", h("textarea", { name: "notes", rows: 2, maxLength: 5000, value: visit.notes })),
  ];
}

/** @type {VisitStep} */
function setupStep(visit, _signal, next) {
  const discard = async () => {
    corrected("The visit is discarded.", await remove(visit.path), `${visit.path}/setup`);
    go(`players/${visit.player.id}`);
  };
  const other = visit.empty
    ? button(".danger", "Discard this visit", discard)
    : !visit.player.simulated && button("", "Move this visit to another player", () => moveTo(visit));
  const filled = form(
    setupFields(visit, true),
    [h("button.primary", "Save and go on"), other],
    async ({ notes: _, ...setup }) => {
      await notesKept();
      corrected("The set-up is changed.", await put(visit.path, changesIn(setup, { ...visit })));
      go(`${visit.path}/${next}`);
    },
  );
  const notesKept = keepAsTyped(find(filled, "textarea"), `${visit.path}/notes`, find(filled, "[role=alert]"));
  return [h("section.card", filled), visit.open && screenCard(visit)];
}

/**
 * Saves notes with every key, so that no way of leaving the step loses them. Gives a function that waits for that.
 * @type {(notes: HTMLTextAreaElement, path: string, problem: Element) => () => Promise<void>}
 */
function keepAsTyped(notes, path, problem) {
  let kept = notes.value;
  let saving = Promise.resolve();
  async function save() {
    const text = notes.value;
    if (text !== kept) await put(path, { notes: text });
    kept = text;
  }
  // One at a time, so that an earlier text cannot arrive last.
  function saveInTurn() {
    saving = saving.then(save, save);
    return saving;
  }
  notes.oninput = () =>
    saveInTurn().then(
      () => fill(problem),
      (error) => fill(problem, `The notes are not saved. ${messageOf(error)}`),
    );
  return saveInTurn;
}

/** @type {VisitStep} */
async function resultStep(visit, signal) {
  /** @param {Content[]} buttons */
  const reportWith = (...buttons) =>
    embeddedReport(
      "Report",
      `${visit.path}/report`,
      `visit-${fileTag(visit.player.id)}-${visit.date}.html`,
      ...buttons,
    );
  if (onlyFiles(visit)) {
    return visit.imported > 0
      ? reportWith()
      : h(
          "section.card",
          h("p", "No file is in this visit yet."),
          h(".actions", link(".button.primary", "Go to Import", `${visit.path}/import`)),
        );
  }
  const job = await runningJob(`${visit.player.id}/${visit.id}`);
  if (job) {
    return jobPanel(
      job,
      async ({ state, result }) => {
        await refresh();
        if (state === "failed") complain(result);
      },
      signal,
    );
  }
  const counted = visit.runs.filter((run) => run.status === "runs");
  const watch = counted.length > 0 && link(".button", "Watch the clone", `${visit.path}/runs/${counted[0].id}`);
  const played = visit.assessed || visit.runs.length > 0;
  const adopt =
    played &&
    !visit.player.simulated &&
    button(".primary", "Adopt the suggestions", async () => {
      corrected("Training on this device now goes by these suggestions.", await post(`${visit.path}/adopt`));
      if (visit.open) go(`${visit.path}/train`);
    });
  const report = reportWith(adopt, visit.fitted && watch);
  if (visit.fitted) return report;
  const unreadable = counted.some((run) => run.problem);
  const why = !counted.length
    ? "No run counts yet. Play a level first."
    : unreadable
      ? "A run that counts cannot be read. Set it aside, and then fit."
      : visit.was_fitted
        ? "The runs that count have changed since the last fit, so this visit's clone is out of date."
        : `${counted.length} ${counted.length > 1 ? "runs count" : "run counts"}. A fit takes up to a minute.`;
  const start = button(".primary", "Fit the clone", () => post(`${visit.path}/fit`).then(refresh), {
    disabled: !counted.length || unreadable,
  });
  return [
    h(
      "section.card",
      h("h2", visit.player.cloned ? "No clone of this visit yet" : "No clone yet"),
      h("p", why),
      h(".actions", start),
    ),
    (played || visit.imported > 0) && report,
  ];
}
