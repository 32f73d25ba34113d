// Have a grid of levels made for an audience, from easy to hard and along a second trait.

import { get, post } from "../api.js";
import { choices, form, h, heading } from "../dom.js";
import { cloneChooser } from "../editor/audience.js";
import { catalogueCard } from "../editor/catalogue.js";
import { thumbnail } from "../play/scene.js";
import { refresh } from "../router.js";
import { jobPanel } from "../status.js";

/** @type {Page} */
export async function cataloguePage(signal) {
  const [{ job }, clones, levels] = await Promise.all([get("status"), get("clones"), get("levels")]);
  const top = heading([["Levels", "levels"]], "Catalogue");
  const own = job?.subject === "catalogue" ? job : null;
  if (own?.state === "running") return [top, jobPanel(own, refresh, signal)];
  const { latest, traits, problem } = await get("catalogue");
  const seeds = levels.filter((level) => !level.built_in && !level.problem);
  return [
    top,
    own?.state === "failed" && h("p.problem", own.result),
    problem && h("p.problem", `The latest catalogue cannot be shown: ${problem}`),
    latest && catalogueCard(latest, traits[latest.trait]),
    orderForm(clones, traits, seeds, latest),
  ];
}

/** @type {(clones: PlayerName[], traits: Record<string, string>, seeds: Level[], last: Catalogue | null) => Content} */
function orderForm(clones, traits, seeds, last) {
  const chooser = cloneChooser(clones);
  const boxes = seeds.map((level) => h("input", { type: "checkbox", value: level.id }));
  const tiles = seeds.map((level, at) => h("label.level", thumbnail(level), boxes[at], " ", level.name));
  const fields = [
    chooser.element,
    choices("What differs from row to row", "trait", traits, last?.trait ?? Object.keys(traits)[0]),
    seeds.length > 0 && h("details", h("summary", "Grow from your own levels"), h(".members", h(".levels", tiles))),
    h(
      "p.aside",
      "This takes a minute or two.",
      last && " The new catalogue replaces the one above. Levels that you took from it stay.",
    ),
  ];
  return h(
    "section.card",
    last
      ? h("h2", "Make another")
      : h("p", "A catalogue is a grid of levels for your players, from easy to hard and along a trait that you pick."),
    form(fields, h("button.primary", "Make a catalogue"), async ({ trait }) => {
      const grow_from = boxes.filter((box) => box.checked).map((box) => box.value);
      await post("catalogue", { clones: chooser.chosen(), trait, grow_from });
      await refresh();
    }),
  );
}
