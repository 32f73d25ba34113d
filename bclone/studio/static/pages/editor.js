// Draw a level, and see at once how the chosen clones would do on it.

import { get, post } from "../api.js";
import { ask, button, chosenIn, h, heading } from "../dom.js";
import { History, undoControls } from "../editing/history.js";
import { audiencePanel, cloneChooser } from "../editor/audience.js";
import { exportDialog, queueLevel } from "../editor/handing.js";
import { openLevel } from "../editor/keeper.js";
import { directionChooser, rampPanel } from "../editor/ramps.js";
import { saving } from "../editor/saving.js";
import { settings } from "../editor/settings.js";
import { sheet } from "../editor/sheet.js";
import { suggestionPanel } from "../editor/suggestions.js";
import { onAbort, timer } from "../lifetime.js";
import { playRun } from "../play/game.js";
import { chosenTheme, THEMES } from "../play/themes.js";
import { go } from "../router.js";

/** @type {[symbol: string, label: string][]} */
const TOOLS = [
  ["#", "Wall"],
  ["O", "Hole"],
  [".", "Floor"],
  ["S", "Start"],
  ["G", "Goal"],
  ["lock", "Lock"],
  ["unlock", "Unlock"],
  ["ramp", "Ramp"],
];
// A stroke asks at its first cell, in a pause and at its end. A request for each cell would still be at work then.
const PAUSE_MS = 150;

/** @type {Page} */
export async function editorPage(signal, opened, draft) {
  const [keeper, clones] = await Promise.all([openLevel(opened, draft), get("clones")]);
  const history = new History(keeper.level);
  history.changed = changed;
  const undoing = undoControls(history);
  const uphill = directionChooser(() => {
    tools.querySelectorAll("input")[TOOLS.length - 1].checked = true;
  });
  const tools = toolChooser(uphill.element);
  const chooser = cloneChooser(clones, () => {
    changed();
    findGame();
  });
  const grid = sheet(history, () => (chosenIn(tools) === "ramp" ? uphill.symbol() : chosenIn(tools)));
  const fields = settings(history);
  const ramps = rampPanel(history, fields.ramps, fields.inGame);
  const store = saving(keeper, history, signal);
  const question = () => ({ draft: history.present, clones: chooser.chosen() });
  const suggestions = suggestionPanel(
    question,
    {
      highlight: grid.highlight,
      apply(level) {
        history.set(level);
        grid.focus();
      },
    },
    signal,
  );
  const audience = audiencePanel(question, (found) => {
    grid.show(found);
    suggestions.predicted(found);
  });
  const pause = timer(signal, PAUSE_MS, settle);
  let dragging = false;

  function changed() {
    keeper.level = history.present;
    pause.cancel();
    if (dragging && history.inStroke) pause.start();
    else settle();
    dragging = history.inStroke;
    suggestions.update();
    store.show();
    fields.show();
    undoing.show();
    grid.draw();
  }

  function settle() {
    audience.update();
    ramps.update();
    keeper.autosave.save();
  }

  async function findGame() {
    const asked = chooser.chosen();
    // The prediction says what is wrong with the choice.
    const found = await post("physics", { clones: asked }).catch(() => ({ game: {}, usual: {} }));
    if (asked.join() !== chooser.chosen().join()) return;
    fields.setGame(found);
    ramps.update();
  }

  async function play() {
    const device = matchMedia("(pointer: coarse)").matches ? "pointer" : "keyboard";
    while ((await playRun({ opening: { level: fields.inGame() }, device })) === "again");
  }
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const typing = event.target instanceof HTMLInputElement && ["text", "number"].includes(event.target.type);
    if (typing || document.querySelector("dialog[open]")) return;
    const tool = tools.querySelectorAll("input")[Number(event.key) - 1];
    const plain = !event.ctrlKey && !event.metaKey;
    if (plain && tool) tool.checked = true;
    else if (plain && event.key.toLowerCase() === "r") uphill.turn(event.shiftKey ? -1 : 1);
    else undoing.onkeydown(event);
  }
  function erase() {
    const own = keeper.own && keeper.elsewhere !== "deleted";
    const what = own ? "Runs and queues keep their own copy of it." : "It was never saved as a level.";
    ask(
      own ? "Delete this level?" : "Discard this drawing?",
      h("p", what),
      own ? "Delete" : "Discard",
      async () => {
        await (own ? keeper.deleteLevel() : keeper.discard());
        go("levels");
      },
      ".danger",
    );
  }

  const editor = h(
    ".editor",
    h("section.card.drawing", tools, grid.elements, h(".row", undoing.buttons)),
    h(
      "",
      // Above the level, a notice that comes or goes would move it under the pointer.
      h(".news", leftOut(opened), store.notice),
      h(
        "section.card",
        h("h2", "Prediction"),
        chooser.element,
        audience.elements,
        h(
          "p.aside",
          "Blue shows where the ball spends its time, ✕ where it is lost and □ where time runs out. The ring is where most runs are lost. Grey floor cannot be reached.",
        ),
      ),
      ramps.element,
      suggestions.element,
      fields.element,
      h(
        "section.card.row",
        button(
          "",
          "Queue for a player",
          store.afterSaving((id) => queueLevel(id, chooser.chosen())),
        ),
        button(
          "",
          "Evolve variations",
          store.afterSaving((id) => go(`design/${id}`)),
        ),
        button(
          "",
          "Export",
          store.afterSaving((id) => exportDialog(`levels/${id}`)),
        ),
        button(".danger", "Delete", erase),
      ),
    ),
  );
  // On the window, so that the keys work wherever the focus is.
  addEventListener("keydown", onkeydown, { signal });
  addEventListener("focus", () => keeper.lookElsewhere(), { signal });
  onAbort(signal, () => keeper.autosave.save());
  changed();
  findGame();
  keeper.lookElsewhere();
  return [
    heading(
      [["Levels", "levels"]],
      "Level editor",
      store.state,
      button("", "Play it", play),
      button(".primary", "Save", store.save),
    ),
    editor,
  ];
}

/**
 * What the import of this level had to say. It stays until it is closed.
 * @param {string} id
 */
function leftOut(id) {
  /** @type {string[]} */
  const warnings = JSON.parse(sessionStorage[`imported-${id}`] ?? "[]");
  const notice = h(
    ".notice",
    h("strong", "The level was imported, with these notes:"),
    h(
      "ul",
      warnings.map((warning) => h("li", warning)),
    ),
    button("", "Close", () => {
      sessionStorage.removeItem(`imported-${id}`);
      notice.remove();
    }),
  );
  return warnings.length > 0 && notice;
}

/** @param {Content} uphill Stands beside the last tool, which is the ramp. */
function toolChooser(uphill) {
  const { colours } = THEMES[chosenTheme()];
  /** @type {(tool: [string, string], index: number) => Content} */
  const tool = ([value, label], index) =>
    h(
      "label.choice",
      { title: `Key ${index + 1}` },
      h("input", { type: "radio", name: "tool", value, checked: index === 0 }),
      "#O.".includes(value) && h("span.swatch", { style: `background: ${colours[value]}` }),
      label,
    );
  return h("fieldset", { "aria-label": "Tool" }, h(".row", TOOLS.map(tool), uphill));
}
