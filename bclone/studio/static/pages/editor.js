// Draw a level, and see at once how the chosen clones would do on it.

import { get, post, put, remove } from "../api.js";
import { ask, button, downloadLink, fill, h, heading, modal } from "../dom.js";
import { blankLevel, History, only } from "../editor/draft.js";
import { predictionText, queueLevel } from "../editor/prediction.js";
import { settings } from "../editor/settings.js";
import { sheet } from "../editor/sheet.js";
import { playRun } from "../play/game.js";
import { chosenTheme, THEMES } from "../play/themes.js";
import { go } from "../router.js";

const TOOLS = [["#", "Wall"], ["O", "Hole"], [".", "Floor"], ["S", "Start"], ["G", "Goal"], ["lock", "Lock"], ["unlock", "Unlock"]];
const FORMATS = { toml: "bclone (.toml)", json: "Game engine (.json)", tmx: "Tiled (.tmx)", tmj: "Tiled (.tmj)", png: "Tiled's tiles (.png)" };
const MOST_CLONES = 8;

export async function editorPage(opened) {
  const [stored, clones] = await Promise.all([get(`levels/${opened ?? "maze-1"}`), get("clones")]);
  let id = opened && !stored.built_in ? opened : null;
  let saved = JSON.stringify(opened ? only(stored) : blankLevel(stored.physics));
  // Unsaved work outlives a reload, or a look at another page.
  const scratch = () => `draft-${id ?? opened ?? ""}`;
  const history = new History(JSON.parse(sessionStorage[scratch()] ?? saved), changed);
  const tools = toolChooser();
  const [grid, fields] = [sheet(history, () => tools.querySelector(":checked").value), settings(history)];
  const [results, state] = [h("", { "aria-live": "polite" }), h("span.aside", { role: "status" })];
  const chooser = cloneChooser(clones, predict);
  const chosen = () => [...chooser.querySelectorAll(":checked")].map((box) => box.value).slice(0, MOST_CLONES);
  let [asking, askAgain] = [false, false];

  /** One request at a time, always about the latest drawing. */
  async function predict() {
    askAgain = asking;
    if (asking) return;
    [asking, results.ariaBusy] = [true, "true"];
    try {
      const found = await post("preview", { draft: history.level, clones: chosen() });
      fill(results, found.map((each) => predictionText(each.player, each)), found.length === 0 && h("p.aside", "Choose a player to predict."));
      grid.show(found[0]);
    } catch (error) {
      fill(results, h("p.problem", h("strong", "This level cannot be played. "), error.message));
      grid.show(null);
    }
    [asking, results.ariaBusy] = [false, "false"];
    if (askAgain) predict();
  }

  function changed() {
    const text = JSON.stringify(history.level);
    if (text === saved) sessionStorage.removeItem(scratch());
    else sessionStorage[scratch()] = text;
    fill(state, text !== saved ? "Not saved" : id ? "✓ Saved" : opened && "Built in; saving makes a copy");
    fields.show();
    grid.draw();
    predict();
  }

  async function save() {
    if (!id && opened && history.level.name === stored.name) history.set({ ...history.level, name: `${stored.name} copy` });
    const { level } = history;
    const added = await (id ? put(`levels/${id}`, level) : post("levels", level));
    sessionStorage.removeItem(scratch());
    [id, saved] = [id ?? added.id, JSON.stringify(level)];
    window.history.replaceState(null, "", `#/editor/${id}`);
    changed();
  }

  /** For what works on the stored level. */
  const afterSaving = (action) => async () => {
    if (JSON.stringify(history.level) !== saved || !(id ?? opened)) await save();
    await action(id ?? opened);
  };
  async function play() {
    const device = matchMedia("(pointer: coarse)").matches ? "pointer" : "keyboard";
    while ((await playRun({ opening: { level: history.level }, device })) === "again");
  }
  function onkeydown(event) {
    if (event.target.matches("input[type=text], input[type=number]")) return;
    const key = event.key.toLowerCase();
    if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) {
      event.preventDefault();
      history[key === "y" || event.shiftKey ? "redo" : "undo"]();
    } else if (TOOLS[key - 1] && !event.ctrlKey) tools.querySelectorAll("input")[key - 1].checked = true;
  }
  function erase() {
    const what = id ? "Runs and queues keep their own copy of it." : "It was never saved.";
    ask(id ? "Delete this level?" : "Discard this drawing?", h("p", what), id ? "Delete" : "Discard", async () => {
      if (id) await remove(`levels/${id}`);
      sessionStorage.removeItem(scratch());
      go("levels");
    }, ".danger");
  }

  fill(results, h("p.aside", "Predicting… The first time takes a little longer."));
  changed();
  const undoing = h(".row", button("", "Undo", () => history.undo()), button("", "Redo", () => history.redo()));
  return [
    heading([["Levels", "levels"]], "Level editor", state, button("", "Play it", play), button(".primary", "Save", save)),
    h(".editor", { onkeydown },
      h("", h("section.card", tools, grid.elements, undoing), fields.element),
      h("",
        h("section.card", h("h2", "Prediction"), chooser, results,
          h("p.aside", "For the first player, blue shows where the ball spends its time, ✕ where it falls and □ where time runs out. Grey floor cannot be reached.")),
        h("section.card.row",
          button("", "Queue for a player", afterSaving((name) => queueLevel(name, chosen()[0]))),
          button("", "Evolve variations", afterSaving((name) => go(`design/${name}`))),
          button("", "Export", afterSaving(exportLevel)),
          button(".danger", "Delete", erase)))),
  ];
}

function toolChooser() {
  const { colours } = THEMES[chosenTheme()];
  const tool = ([value, label], index) => h("label.choice", { title: `Key ${index + 1}` },
    h("input", { type: "radio", name: "tool", value, checked: index === 0 }),
    "#O.".includes(value) && h("span.swatch", { style: `background: ${colours[value]}` }), label);
  return h("fieldset", { "aria-label": "Tool" }, h(".row", TOOLS.map(tool)));
}

function cloneChooser(clones, changed) {
  const remembered = (sessionStorage.clones ?? "").split(" ").filter((id) => clones.some((clone) => clone.id === id));
  const box = (clone) => h("label.choice",
    h("input", { type: "checkbox", value: clone.id, checked: remembered.length ? remembered.includes(clone.id) : clone === clones[0] }), clone.code);
  const group = (legend, members) => members.length > 0 && h("fieldset", h("legend.aside", legend), h(".row", members.map(box)));
  const chooser = h("details", h("summary", "Choose players"),
    group("Clones", clones.filter((clone) => !clone.simulated)), group("Simulated", clones.filter((clone) => clone.simulated)));
  chooser.onchange = () => {
    sessionStorage.clones = [...chooser.querySelectorAll(":checked")].map((each) => each.value).join(" ");
    changed();
  };
  return chooser;
}

function exportLevel(id) {
  const links = Object.entries(FORMATS).map(([suffix, label]) => downloadLink(label, `levels/${id}/as/${suffix}`));
  const dialog = modal("", "Export", h("h2", "Export"), h("p", "For Tiled, keep the picture of the tiles in the same folder as the map."),
    h(".row", links), h(".actions", button(".primary", "Close", () => dialog.close())));
}
