// The page that the three games share: play, watch, the recordings, and the clone.

import { get, post, remove } from "../api.js";
import { ask, button, complain, downloadLink, field, fill, h, heading, link, select, table } from "../dom.js";
import { partOf } from "../lifetime.js";
import { jobPanel, runningJob } from "../status.js";
import { runGame } from "./live.js";
import { navigator } from "./navigator.js";
import { playground } from "./playground.js";
import { quest } from "./quest.js";

/** @typedef {Lobby & { job: Job | null, who: string, at(path: string): string }} OpenLobby */

/** @type {Record<string, Game>} */
const GAMES = { navigator, playground, quest };
/** @type {Record<string, string>} */
const chosen = {};

/** @type {Page} */
export function gamesPage() {
  /** @type {(entry: [string, Game]) => Content} */
  const card = ([name, game]) => h("section.card", h("h2", link("", game.title, `games/${name}`)), h("p", game.about));
  return [
    heading([], "Other games"),
    h("p", "Games for research. Watch their agents, play yourself, and clone your play."),
    Object.entries(GAMES).map(card),
  ];
}

/**
 * Only the player's own part is ever drawn again, so nothing that is being typed, clicked or painted is lost.
 * @type {Page}
 */
export async function gamePage(signal, name) {
  if (!Object.hasOwn(GAMES, name)) throw new Error("There is no such game.");
  const game = GAMES[name];
  const own = h(".recordings");
  const codes = h("datalist", { id: "players" });
  const code = h("input", {
    type: "text",
    id: "player",
    value: sessionStorage.player || "me",
    placeholder: "me",
    maxLength: 40,
    oninput: () => {
      sessionStorage.player = player();
      update();
    },
  });
  code.setAttribute("list", "players");
  const player = () => code.value.trim() || "me";
  /** @type {(who: string) => Promise<OpenLobby>} */
  const load = async (who) => {
    /** @param {string} path */
    const at = (path) => `games/${name}${path}?player=${encodeURIComponent(who)}`;
    const [lobby, job] = await Promise.all([get(at("")), runningJob(`games/${name}/${who}`)]);
    return { ...lobby, job, who, at };
  };
  const first = await load(player());
  /** @type {(kind: string, names: string[]) => HTMLSelectElement} */
  const menu = (kind, names) => {
    const key = `${name} ${kind}`;
    const value = names.includes(chosen[key]) ? chosen[key] : names[0];
    return select(Object.fromEntries(names.map((each) => [each, each])), {
      id: kind,
      value,
      onchange: ({ target }) => (chosen[key] = target.value),
    });
  };
  const level = menu("level", first.levels);
  const agent = menu("agent", first.agents);
  let asked = 0;
  let ownPart = partOf(signal);
  async function update() {
    const mine = ++asked;
    await load(player()).then(
      (lobby) => mine === asked && show(lobby),
      (error) => mine === asked && fill(own, h("p.problem", error.message)),
    );
  }
  /** @param {OpenLobby} lobby */
  function show(lobby) {
    ownPart.abort();
    ownPart = partOf(signal);
    if (!chosen[`${name} agent`]) agent.value = lobby.agents[0];
    fill(
      codes,
      lobby.players.map((value) => h("option", { value })),
    );
    fill(
      own,
      recordings(lobby, update),
      lobby.job &&
        jobPanel(
          lobby.job,
          ({ state, result }) => update().then(() => state === "failed" && complain(result)),
          ownPart.signal,
        ),
      (lobby.clone || lobby.problem) && cloneCard(lobby, update),
    );
  }
  show(first);
  /** @param {{ level?: string, agent?: string }} opening */
  const start = (opening) => runGame(name, game, { player: player(), level: level.value, ...opening }).then(update);
  return [
    heading([["Other games", "games"]], game.title, game.links?.()),
    h("p", game.about),
    h(
      ".two",
      h(
        "section.card",
        h("h2", "Play"),
        h("p", game.how),
        field("Level", level),
        field("Player code", code, "A code, not a name. Each has its own recordings."),
        codes,
        h(
          ".actions",
          button(".primary", "Play", () => start({}), { id: "play" }),
        ),
      ),
      h(
        "section.card",
        h("h2", "Watch"),
        h("p", game.watching),
        field("Agent", agent),
        h(
          ".actions",
          button("", "Watch", () => start({ agent: agent.value }), { id: "watch" }),
        ),
      ),
    ),
    await game.extra?.({ level, start, signal }),
    own,
  ];
}

/** @type {(label: string, what: string, path: string, update: () => unknown) => Content} */
const deleting = (label, what, path, update) =>
  button(".quiet.danger", label, () =>
    ask(`Delete ${what}?`, h("p", "It will be gone for good."), "Delete", () => remove(path).then(update), ".danger"),
  );

/** @type {(lobby: OpenLobby, update: () => unknown) => Content} */
function recordings({ runs, folder, job, who, at }, update) {
  if (!runs.length) return null;
  /** @type {(run: Lobby["runs"][0]) => Content[]} */
  const row = ({ id, level, outcome, score, result }) => [
    id,
    level,
    [outcome, score !== undefined && `score ${score}`, result].filter(Boolean).join(", ") || "not recorded",
    h(".row", downloadLink("Download", at(`/runs/${id}`)), deleting("Delete", id, at(`/runs/${id}`), update)),
  ];
  const cloning = button(".primary", "Clone my play", () => post(at("/clone")).then(update), {
    id: "clone",
    disabled: Boolean(job),
  });
  return h(
    "section.card",
    h(".spread", h("h2", `Recordings of ${who}`), cloning),
    table(["Run", "Level", "Result", ""], runs.map(row)),
    h("p.aside", "They are in ", h("code", folder)),
  );
}

/** @type {(lobby: OpenLobby, update: () => unknown) => Content} */
function cloneCard({ clone, problem, runs, who, at }, update) {
  const advice = runs.length
    ? "Choose “Clone my play” to bring it up to date."
    : "Play again to make a new one, or delete it.";
  return h(
    "section.card",
    h(
      ".spread",
      h("h2", "Your clone ", clone?.outdated && h("span.badge", "Out of date")),
      deleting("Delete the clone", `the clone of ${who}`, at("/clone"), update),
    ),
    problem && h("p.problem", problem),
    clone?.outdated && h("p.notice", `${clone.outdated} ${advice}`),
    clone && findings(clone),
  );
}

/** @param {GameClone} clone */
function findings({ parameters, undetermined, sentences, warnings }) {
  /** @param {GameClone["parameters"][0]} parameter */
  const shown = ({ value, unit }) => `${typeof value === "number" ? Number(value.toPrecision(3)) : value} ${unit}`;
  return [
    sentences.map((text) => h("p", text)),
    warnings.map((text) => h("p.notice", text)),
    parameters.length > 0 &&
      table(
        ["Parameter", "Value", "Meaning"],
        parameters.map((each) => [each.name, shown(each), each.meaning]),
      ),
    undetermined.length > 0 && h("p.aside", `Undetermined by these recordings: ${undetermined.join(", ")}.`),
  ];
}
