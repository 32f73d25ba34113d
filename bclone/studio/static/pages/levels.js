import { get, post, remove } from "../api.js";
import { ask, button, field, h, heading, link } from "../dom.js";
import { broughtCard } from "../editor/brought.js";
import { draftPath, listDrafts } from "../editor/keeper.js";
import { forgetSeries } from "../editor/series.js";
import { thumbnail } from "../play/scene.js";
import { go, refresh } from "../router.js";
import { counted, percent } from "../words.js";

/** @type {Page} */
export async function levelsPage() {
  const [levels, drafts, series, designed, clones] = await Promise.all([
    get("levels"),
    listDrafts(),
    get("series"),
    get("designed"),
    get("clones"),
  ]);
  /** @type {(level: LevelDraft, path: string, note?: string) => Content} */
  const tile = (level, path, note) => link(".level", [thumbnail(level), level.name, note && h("small", note)], path);
  /** @param {Level[]} members */
  const tiles = (members) =>
    h(
      ".levels",
      members.map((level) => tile(level, `editor/${level.id}`, designed[level.id] && `For ${designed[level.id]}`)),
    );
  const own = levels.filter((level) => !level.built_in && !level.problem);
  /** @param {KeptDraft} draft */
  const draftTile = (draft) => tile(draft.level, draftPath(draft), draft.of ? "Unsaved changes" : "Not saved yet");
  /** @param {{ id: string, name: string, steps: { level: string, target: number | null }[] }} series */
  function seriesTile({ id, name, steps }) {
    const last = steps.map((step) => own.find((level) => level.id === step.level)).findLast(Boolean);
    const targets = steps.flatMap(({ target }) => (target === null ? [] : percent(target)));
    return link(
      ".level",
      [last && thumbnail(last), name, h("small", targets.join(", ") || counted(steps.length, "level"))],
      `series/${id}`,
    );
  }
  /** @param {string} id */
  const discardDraft = async (id) => {
    await remove(`drafts/${id}`);
    await refresh();
  };
  return [
    heading(
      [],
      "Levels",
      button("", "Import a file", importLevel),
      link(".button", "Draw a level", "editor"),
      link(".button", "Catalogue", "catalogue"),
      link(".button.primary", "Design for a player", "design"),
    ),
    levels.map((level) => level.problem && h("p.problem", `${level.name}: ${level.problem}`)),
    shelf("Drafts", drafts, draftTile, discardDraft),
    shelf("Series", series, seriesTile, forgetSeries),
    h(
      "section.card",
      h("h2", "Your levels"),
      own.length ? tiles(own) : h("p.aside", "None yet. Draw one, or have some designed for a player."),
    ),
    broughtCard(clones),
    h("section.card", h("h2", "Built in"), tiles(levels.filter((level) => level.built_in))),
  ];
}

/** @typedef {{ id: string, problem?: string }} Shelved */

/**
 * @template {Shelved} Member
 * @param {string} title
 * @param {Member[]} members
 * @param {(member: Member) => Content} tile
 * @param {(id: string) => unknown} discard
 */
function shelf(title, members, tile, discard) {
  /** @param {Shelved} member */
  const damaged = ({ id, problem }) =>
    problem &&
    h(
      ".problem.row",
      h("span", `${id}: ${problem}`),
      button(".danger", "Discard", () => discard(id)),
    );
  return (
    members.length > 0 &&
    h(
      "section.card",
      h("h2", title),
      members.map(damaged),
      h(
        ".levels",
        members.map((each) => !each.problem && tile(each)),
      ),
    )
  );
}

function importLevel() {
  const chooser = h("input", {
    type: "file",
    name: "file",
    accept: ".toml,.json,.tmx,.tmj,.txt,.map,.maze,.xml,.png",
    required: true,
  });
  ask(
    "Import a level",
    field("File", chooser, "A bclone level, a Tiled map, a PNG picture, a micromouse maze or a Moving AI map."),
    "Import",
    async ({ file }) => {
      if (file.size > 4e6) throw new Error("This is too large: the limit is 4 MB.");
      const { id, warnings } = await post(`level-file?name=${encodeURIComponent(file.name)}`, file);
      sessionStorage[`imported-${id}`] = JSON.stringify(warnings);
      go(`editor/${id}`);
    },
  );
}
