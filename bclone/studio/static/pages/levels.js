import { get, post } from "../api.js";
import { ask, button, field, h, heading, link, toast } from "../dom.js";
import { thumbnail } from "../play/scene.js";
import { go } from "../router.js";

export async function levelsPage() {
  const levels = await get("levels");
  const tiles = (members) => h(".levels", members.map((level) => link(".level", [thumbnail(level), level.name], `editor/${level.id}`)));
  const own = levels.filter((level) => !level.built_in && !level.problem);
  return [
    heading([], "Levels", button("", "Import a file", importLevel), link(".button", "Draw a level", "editor"), link(".button.primary", "Design for a player", "design")),
    levels.map((level) => level.problem && h("p.problem", `${level.name}: ${level.problem}`)),
    h("section.card", h("h2", "Your levels"), own.length ? tiles(own) : h("p.aside", "None yet. Draw one, or have some designed for a player.")),
    h("section.card", h("h2", "Built in"), tiles(levels.filter((level) => level.built_in))),
  ];
}

function importLevel() {
  const chooser = h("input", { type: "file", name: "file", accept: ".toml,.json,.tmx,.tmj,.txt,.map", required: true });
  ask("Import a level", field("File", chooser, "A bclone level, a Tiled map, a micromouse maze or a Moving AI map."), "Import", async ({ file }) => {
    if (file.size > 4e6) throw new Error("This is too large: the limit is 4 MB.");
    const { id, warnings } = await post(`level-file?name=${encodeURIComponent(file.name)}`, file);
    go(`editor/${id}`);
    if (warnings.length) toast(warnings.join(" "));
  });
}
