import { get, post } from "../api.js";
import { ask, button, complain, downloadLink, field, find, h, heading, link, table } from "../dom.js";
import { go, refresh } from "../router.js";
import { jobPanel, runningJob } from "../status.js";
import { day, SIDES, simulatedBadge } from "../words.js";
import { backupCard, restoreBackupButton } from "./backup.js";
import { waitingSessions } from "./training.js";

const MANY = 8;

/** @type {Page} */
export async function caseloadPage(signal) {
  const [players, job] = await Promise.all([get("players"), runningJob("example")]);
  const add = button(".primary", "Add a player", addPlayer);
  const example =
    !job &&
    !players.some((player) => player.simulated) &&
    button("", "Try a simulated example", () => post("example").then(refresh));
  const restore = button("", "Restore a player", restorePlayer);
  const making =
    job &&
    jobPanel(
      job,
      ({ state, result }) => {
        if (state === "failed") complain(result);
        return state === "done" ? go(`players/${result}`) : refresh();
      },
      signal,
    );
  if (players.length === 0) {
    return [
      heading([], "Players"),
      making,
      h(
        "section.card.welcome",
        h("h2", "Welcome"),
        h(
          "p",
          "A visit takes about ten minutes. The player rolls a ball through a few mazes, and you get their play style in plain words.",
        ),
        h(
          "p.aside",
          "The example is a computer model with five visits, not a person. It takes about a minute to make.",
        ),
        h(".actions", add, example, restore, restoreBackupButton()),
      ),
    ];
  }
  const list = table(["Player", "Affected side", "Visits", "Last visit", "Progress"], players.map(row));
  return [
    heading([], "Players", add),
    making,
    await waitingSessions(),
    h(
      "section.card",
      news(players),
      players.length > MANY && finder(list, players),
      list,
      h(".actions", downloadLink("Export all as CSV", "caseload.csv"), restore, example),
    ),
    await backupCard(signal),
  ];
}

/** @type {(players: PlayerOverview[]) => Content} */
function news(players) {
  /** @type {(label: string, chosen: PlayerOverview[]) => Content} */
  const line = (label, chosen) =>
    chosen.length > 0 &&
    h(
      "p",
      h("strong", label),
      " ",
      chosen.map((player, index) => [index > 0 && ", ", link("", player.code, `players/${player.id}`)]),
    );
  // Only when the table is too long to take in at a glance.
  return (
    players.length > MANY && [
      line(
        "Changed:",
        players.filter((player) => player.changed),
      ),
      line(
        "Not played lately:",
        players.filter((player) => player.away),
      ),
    ]
  );
}

/** @type {(player: PlayerOverview) => Content[]} */
function row(player) {
  const progress = player.changed || player.dropped ? h("strong", player.progress) : h("span.aside", player.progress);
  return [
    [link("", player.code, `players/${player.id}`), simulatedBadge(player)],
    SIDES[player.affected_side],
    player.visits,
    [day(player.last_visit), player.away && [" ", h("span.badge", `Not played for ${player.days_since_visit} days`)]],
    [
      player.dropped && [h("span.badge.alarm", "▼ Dropped"), " "],
      progress,
      player.problems.length > 0 && [" ", h("span.badge", "⚠ A file is damaged")],
    ],
  ];
}

/** @type {(list: HTMLElement, players: PlayerOverview[]) => Content} */
function finder(list, players) {
  /** @param {{ target: HTMLInputElement }} event */
  function oninput({ target }) {
    for (const [index, line] of [...find(list, "tbody").rows].entries()) {
      line.hidden = !players[index].code.toLowerCase().includes(target.value.toLowerCase());
    }
  }
  return field("Find a player", h("input", { type: "search", oninput }));
}

function addPlayer() {
  const code = h("input", { type: "text", name: "code", required: true, maxLength: 40, autocomplete: "off" });
  ask("Add a player", field("Player code", code, "Use a code such as P-017, not a name."), "Add", async (fields) => {
    go(`players/${(await post("players", fields)).id}/new`);
  });
}

function restorePlayer() {
  const chooser = h("input", { type: "file", name: "file", accept: ".zip", required: true });
  ask(
    "Restore a player",
    field("Exported file", chooser, "A ZIP file that Export wrote on a player's page."),
    "Restore",
    async ({ file }) => {
      go(`players/${(await post("restore", file)).id}`);
    },
  );
}
