// The page that the three games share: play, watch, the recordings, and the clone.

import { get, post, remove } from "../api.js";
import { ask, button, complain, downloadLink, field, h, heading, link, select, table } from "../dom.js";
import { refresh } from "../router.js";
import { jobPanel, runningJob } from "../status.js";
import { runGame } from "./live.js";
import { navigator } from "./navigator.js";
import { playground } from "./playground.js";
import { quest } from "./quest.js";

const GAMES = { navigator, playground, quest };
const chosen = {};

export function gamesPage() {
  const card = ([name, game]) => h("section.card", h("h2", link("", game.title, `games/${name}`)), h("p", game.about));
  return [heading([], "Other games"), h("p", "Games for research. Watch their agents, play yourself, and clone your play."), Object.entries(GAMES).map(card)];
}

export async function gamePage(name) {
  if (!Object.hasOwn(GAMES, name)) throw new Error("There is no such game.");
  const [game, player] = [GAMES[name], sessionStorage.player || "me"];
  const query = `?player=${encodeURIComponent(player)}`;
  const [lobby, job] = await Promise.all([get(`games/${name}${query}`), runningJob(`games/${name}/${player}`)]);
  const menu = (kind, names) => {
    const key = `${name} ${kind}`;
    const value = names.includes(chosen[key]) ? chosen[key] : names[0];
    return select(Object.fromEntries(names.map((each) => [each, each])), { id: kind, value, onchange: ({ target }) => (chosen[key] = target.value) });
  };
  const [level, agent] = [menu("level", lobby.levels), menu("agent", lobby.agents)];
  const start = (opening) => runGame(name, game, { player, level: level.value, ...opening }).then(refresh);
  const code = h("input", { type: "text", id: "player", value: player, maxLength: 40, onchange: ({ target }) => {
    sessionStorage.player = target.value.trim();
    refresh();
  } });
  code.setAttribute("list", "players");
  return [
    heading([["Other games", "games"]], game.title, game.links?.()),
    h("p", game.about),
    h(".two",
      h("section.card", h("h2", "Play"), h("p", game.how), field("Level", level),
        field("Player code", code, "A code, not a name. Each has its own recordings."),
        h("datalist", { id: "players" }, lobby.players.map((value) => h("option", { value }))),
        h(".actions", button(".primary", "Play", () => start({}), { id: "play" }))),
      h("section.card", h("h2", "Watch"), h("p", game.watching), field("Agent", agent),
        h(".actions", button("", "Watch", () => start({ agent: agent.value }), { id: "watch" })))),
    await game.extra?.({ lobby, level, agent, start }),
    recordings(name, query, lobby, job),
    job && jobPanel(job, ({ state, result }) => refresh().then(() => state === "failed" && complain(result))),
    lobby.problem && h("p.problem", lobby.problem),
    lobby.clone && cloneCard(lobby.clone),
  ];
}

function recordings(name, query, { runs, folder }, job) {
  if (!runs.length) return null;
  const row = (run) => {
    const path = `games/${name}/runs/${run.id}${query}`;
    const discard = () => ask(`Delete ${run.id}?`, h("p", "It will be gone for good."), "Delete", () => remove(path).then(refresh), ".danger");
    return [run.id, run.level, [run.outcome, run.score && `score ${run.score}`].filter(Boolean).join(", "),
      h(".row", downloadLink("Download", path), button(".quiet.danger", "Delete", discard))];
  };
  const cloning = button(".primary", "Clone my play", () => post(`games/${name}/clone${query}`).then(refresh), { id: "clone", disabled: Boolean(job) });
  return h("section.card", h(".spread", h("h2", "Recordings"), cloning), table(["Run", "Level", "Result", ""], runs.map(row)),
    h("p.aside", "They are in ", h("code", folder)));
}

function cloneCard({ parameters, undetermined, sentences }) {
  const shown = ({ value, unit }) => `${typeof value === "number" ? Number(value.toPrecision(3)) : value} ${unit}`;
  return h("section.card", h("h2", "Your clone"), sentences.map((text) => h("p", text)),
    parameters.length > 0 && table(["Parameter", "Value", "Meaning"], parameters.map((each) => [each.name, shown(each), each.meaning])),
    undetermined.length > 0 && h("p.aside", `Undetermined by these recordings: ${undetermined.join(", ")}.`));
}
