// The step that takes a force plate's or a board's export. A file's name stays in this page, and never reaches the studio.

import { checkSize, get, post, put, remove } from "../api.js";
import { button, complain, field, fill, find, form, h, link, select } from "../dom.js";
import { go, refresh } from "../router.js";
import { day } from "../words.js";
import { corrected } from "./correcting.js";
import { moveFile } from "./moving.js";
import { standPicture } from "./stand_picture.js";

/** @typedef {{ key: string, file: File, replies: Record<string, Reply>, id?: string, latestBody?: Element }} Upload */

const TASKS = {
  "not noted": "Not noted",
  "eyes open": "Eyes open",
  "eyes closed": "Eyes closed",
  "eyes open on foam": "Eyes open, on foam",
  "eyes closed on foam": "Eyes closed, on foam",
  other: "Something else",
  "left out": "Leave it out of the report",
};
/** @type {Record<string, string>} */
const BY = { assumed: "Assumed", answered: "Your answer", kept: "Kept from an earlier file of this kind" };

/**
 * By a visit's path, the uploads that are not added yet.
 * @type {Map<string, Upload[]>}
 */
const waiting = new Map();
/** By a file's id, the upload that was added, so that its answers can be changed until the page is closed. */
const added = new Map();
let uploads = 0;
let reading = Promise.resolve();

/**
 * One at a time, so that a handful of large files cannot use up the studio's memory.
 * @param {() => Promise<void>} work
 */
const inTurn = (work) => (reading = reading.then(work));

/**
 * Qualisys writes a file for each plate. Those of one trial go as one, so that a foot on each is one person.
 * @param {Iterable<File>} files
 */
function byTrial(files) {
  /** @type {Map<string | File, File[]>} */
  const trials = new Map();
  for (const file of files) {
    const trial = file.name.match(/^(.*)_f_\d+\.tsv$/i)?.[1] ?? file;
    trials.set(trial, [...(trials.get(trial) ?? []), file]);
  }
  return [...trials.values()].map((plates) => {
    if (plates.length === 1) return plates[0];
    plates.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    return new File(
      plates.flatMap((plate) => [plate, "\n"]),
      plates.map((plate) => plate.name).join(" + "),
    );
  });
}

/** @type {(path: string, files: Iterable<File>) => unknown} */
function offer(path, files) {
  waiting.set(path, [
    ...(waiting.get(path) ?? []),
    ...byTrial(files).map((file) => ({ key: `upload-${++uploads}`, file, replies: {} })),
  ]);
  return go(`${path}/import`);
}

/** @type {(path: string, upload: Upload) => unknown} */
const withdraw = (path, upload) =>
  waiting.set(
    path,
    (waiting.get(path) ?? []).filter((each) => each !== upload),
  );

/** On any step of a visit. Anywhere else the browser would leave the studio to show the file. */
export function acceptDrops() {
  /** @param {DragEvent} event */
  const ofFiles = (event) =>
    event.dataTransfer?.types.includes("Files") &&
    !(event.target instanceof HTMLInputElement && event.target.type === "file");
  addEventListener("dragover", (event) => ofFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!ofFiles(event)) return;
    event.preventDefault();
    if (document.querySelector("dialog[open]")) return;
    const path = document.querySelector("[data-takes-files]")?.getAttribute("data-takes-files");
    if (path) offer(path, event.dataTransfer?.files ?? []);
    else
      complain(
        "To import a force plate's file, open the player's visit first and drop it there. The simulated example takes no files.",
      );
  });
}

/** @type {(action: string, upload: Upload, more?: Record<string, string>) => Promise<any>} */
async function send(action, { file, replies }, more) {
  checkSize(file);
  const content = await file.arrayBuffer().catch(() => {
    throw new Error(
      "This cannot be opened. It is a folder, or it has changed since you chose it. Choose the file again.",
    );
  });
  const suffix = file.name.toLowerCase().match(/\.[a-z0-9]{1,8}$/)?.[0] ?? "";
  return post(
    `sway-file/${action}?${new URLSearchParams({ suffix, replies: JSON.stringify(replies), ...more })}`,
    new Blob([content]),
  );
}

/** @type {VisitStep} */
export async function importStep(visit) {
  /** @type {ImportedFile[]} */
  const kept = await get(`${visit.path}/imported`);
  /** @type {HTMLInputElement} */
  const chooser = h("input", {
    type: "file",
    multiple: true,
    hidden: true,
    onchange: () => offer(visit.path, chooser.files ?? []),
  });
  const offered = waiting.get(visit.path) ?? [];
  return [
    h(
      "section.card.drop",
      h(
        "p",
        h("strong", "Drop the export of a force plate or a balance board here,"),
        " to have its sway in this visit's report.",
      ),
      h(
        "p.aside",
        "Only the measurements are kept. The file's name and its notes, which may name the patient, are not.",
      ),
      h(
        ".actions",
        button(kept.length || offered.length ? "" : ".primary", "Choose files", () => chooser.click(), {
          id: "choose-files",
        }),
        kept.length > 0 &&
          link(offered.length ? ".button" : ".button.primary", "See the report", `${visit.path}/result`),
        chooser,
      ),
    ),
    offered.map((upload) => uploadCard(visit, upload)),
    kept.map((file, index) => keptCard(visit, file, index + 1)),
  ];
}

/** @type {(visit: Visit, upload: Upload) => Content} */
function uploadCard(visit, upload) {
  const body = h("", h("p.aside", { role: "status" }, "Reading…"));
  upload.latestBody = body;
  const leave = () => {
    withdraw(visit.path, upload);
    return refresh();
  };
  async function read() {
    if (upload.latestBody !== body) return;
    draw(await send("read", upload).catch((error) => ({ problem: error.message, questions: [] })));
    body.inert = false;
  }
  /** @type {(key: string, value: Reply) => Promise<void>} */
  async function reply(key, value) {
    const focused = document.activeElement?.id ?? "";
    upload.replies = { ...upload.replies, [key]: value };
    // So that nothing is added under an answer whose picture has not been seen.
    body.inert = true;
    await inTurn(read);
    document.getElementById(focused)?.focus();
  }
  async function add() {
    const answer = await send("add", upload, { player: visit.player.id, visit: visit.id });
    added.set(upload.id, upload);
    await leave();
    corrected("The sway is in this visit's report.", answer);
  }
  /** @param {UploadView} view */
  function draw(view) {
    upload.id = view.id;
    const here = view.held?.player === visit.player.id && view.held.visit === visit.id;
    const open = view.questions.some((question) => !question.by);
    fill(
      body,
      view.source &&
        h(
          "p.aside",
          `Read as: ${view.source}. ${here ? "Nothing changes" : "It is not in the visit"} until you press the button below.`,
        ),
      view.held &&
        h(
          "p.notice",
          here
            ? "This file is in this visit already. Reading it again replaces it, so it never counts twice."
            : `This file is already in the visit of ${view.held.code} on ${day(view.held.date)}. A recording belongs to one visit.`,
        ),
      view.problem && h(open ? "p.notice" : "p.problem", { role: "alert" }, view.problem),
      view.questions.map((question) =>
        questionField(`${upload.key}-${question.key}`, question, (value) => reply(question.key, value)),
      ),
      view.stands?.map((stand, index) => standBlock(stand, index + 1)),
      view.notes &&
        view.notes.length > 0 &&
        h(
          "ul.aside",
          view.notes.map((note) => h("li", note)),
        ),
      h(
        ".actions",
        view.stands &&
          button(".primary", here ? "Replace it" : view.held ? "Move it to this visit" : "Add to the visit", add),
        button("", view.stands || open ? "Cancel" : "Close", leave),
      ),
    );
  }
  inTurn(read);
  return h(
    "section.card.upload",
    { id: upload.key, "aria-label": upload.file.name },
    h("h2", { tabIndex: -1 }, upload.file.name),
    body,
  );
}

/**
 * Buttons and not radio buttons, because pressing the assumed answer says something too: that it is right.
 * @type {(id: string, question: ImportQuestion, choose: (reply: Reply) => unknown) => Content}
 */
function questionField(id, { text, hint, answers, typed, lasting, reply, by }, choose) {
  /** @type {(answer: ImportQuestion["answers"][0], index: number) => Content} */
  const each = (answer, index) =>
    button(".answer", answer.label, () => choose(answer.reply), {
      id: `${id}-${index}`,
      "aria-pressed": String(answer.reply === reply),
    });
  const number = h("input", {
    id,
    type: "number",
    name: "number",
    min: answers.some((answer) => Number(answer.reply) < 0) ? -1e6 : 0.001,
    max: 1e6,
    step: "any",
    required: true,
    value: reply ?? "",
  });
  /** @type {Record<string, string>} */
  const state = {
    assumed: "This is only assumed. Press it if it is right, or press another.",
    answered: lasting
      ? "Your answer will be kept for the next file of this kind."
      : "Your answer is for this file only.",
    kept: `${BY.kept}. Press another to change it.`,
  };
  return h(
    "fieldset",
    h("legend", text),
    hint && h("p.aside", hint),
    h(".row", answers.map(each)),
    typed &&
      form(field("Or type the number", number), h("button", { id: `${id}-use` }, "Use this number"), (fields) =>
        choose(+fields.number),
      ),
    by && h("p.aside", reply === "" ? "Then this file cannot be measured, and nothing is kept." : state[by]),
  );
}

/** @type {(stand: Stand, number: number, more?: Content) => Content} */
function standBlock(stand, number, more) {
  const values = `${Math.round(stand.seconds)} s, mean velocity ${stand.mean_velocity_mm_s.toFixed(1)} mm/s, ellipse ${Math.round(stand.ellipse_area_mm2)} mm²`;
  return h(
    ".stand",
    h("p", h("strong", `Stand ${number}${stand.plate ? `, plate ${stand.plate}` : ""}: `), values),
    standPicture(stand),
    more,
  );
}

/** @type {(visit: Visit, file: ImportedFile, number: number) => Content} */
function keptCard(visit, file, number) {
  const path = `${visit.path}/imported/${file.id}`;
  /** @type {(text: string, asking: Promise<{ undo: string }>) => Promise<void>} */
  const correct = async (text, asking) => {
    const answer = await asking;
    await refresh();
    corrected(text, answer);
  };
  /** @type {(stand: Stand, index: number) => Content} */
  const task = (stand, index) =>
    field(
      "What the player did",
      select(TASKS, {
        id: `task-${file.id}-${index}`,
        value: stand.task,
        onchange: ({ target }) =>
          correct("The task is changed.", put(`${path}/${index + 1}`, { task: target.value })).catch((error) =>
            complain(error.message),
          ),
      }),
    );
  const again =
    added.has(file.id) &&
    file.settled.length > 0 &&
    button("", "Change the answers", async () => {
      waiting.set(visit.path, [...new Set([...(waiting.get(visit.path) ?? []), added.get(file.id)])]);
      await refresh();
      find(document, `#${added.get(file.id).key} h2`).focus();
    });
  return h(
    "section.card",
    { "aria-label": `File ${number}` },
    h("h2", `File ${number}: ${file.source}`),
    added.has(file.id) && h("p.aside", added.get(file.id).file.name),
    file.stands.map((stand, index) => standBlock(stand, index + 1, task(stand, index))),
    h(
      "ul.aside",
      file.settled.map((each) => h("li", `${each.question} `, h("strong", `${BY[each.by]}: `), `${each.answer}.`)),
      file.notes.map((note) => h("li", note)),
    ),
    !again && file.settled.length > 0 && h("p.aside", "To change an answer, drop the same file here again."),
    h(
      ".actions",
      again,
      button("", "Move…", () => moveFile(visit, path)),
      button(".danger", "Remove", () => correct("The file is removed from the visit.", remove(path))),
    ),
  );
}
