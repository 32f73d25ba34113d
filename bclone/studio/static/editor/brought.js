// The clones of a designer's own game, which were fitted outside the studio.

import { messageOf, post, remove } from "../api.js";
import { ask, button, field, h, toast } from "../dom.js";
import { refresh } from "../router.js";
import { counted } from "../words.js";
import { rememberChoice } from "./audience.js";

/** @param {PlayerName[]} clones */
export function broughtCard(clones) {
  const brought = clones.filter((clone) => clone.brought);
  return h(
    "section.card",
    h("h2", "Your game's players"),
    h(
      "p.aside",
      brought.length
        ? brought.map((clone) => clone.code).join(", ")
        : "Add the clones that were fitted to your own game's players, and levels are predicted and designed with its physics.",
    ),
    h(
      ".row",
      button("", "Add clones", add),
      brought.length > 0 && button(".danger", "Delete these players", () => erase(brought)),
    ),
  );
}

function add() {
  const chooser = h("input", { type: "file", accept: ".json", multiple: true, required: true });
  ask("Add clones", field("Files", chooser, "Choose all the .json files that fit-many wrote."), "Add", async () => {
    /** @type {string[]} */
    const added = [];
    /** @type {string[]} */
    const problems = [];
    for (const file of chooser.files ?? []) {
      await post(`clone-file?name=${encodeURIComponent(file.name)}`, file).then(
        ({ id }) => added.push(id),
        (error) => problems.push(`${file.name}: ${messageOf(error)}`),
      );
    }
    if (added.length) rememberChoice(added);
    await refresh();
    const done = `${counted(added.length, "clone")} added`;
    if (problems.length) throw new Error(`${done}, and ${problems.length} not. ${problems.slice(0, 3).join(" ")}`);
    toast(`${done}, and chosen for predictions.`);
  });
}

/** @param {PlayerName[]} players */
function erase(players) {
  ask(
    `Delete ${counted(players.length, "player")}?`,
    h(
      "p",
      "Their clones, any visits of theirs and all predictions for them leave the studio for good. The levels stay.",
    ),
    "Delete",
    async () => {
      for (const { id } of players) await remove(`players/${id}`);
      await refresh();
    },
    ".danger",
  );
}
