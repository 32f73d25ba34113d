import { get, put, remove } from "../api.js";
import { ask, button, choices, downloadLink, field, h, heading, link, table, toast } from "../dom.js";
import { go, refresh } from "../router.js";
import { DEVICES, day, fileTag, SIDES, SUPPORTS, simulatedBadge, winRate } from "../words.js";
import { cloneCard } from "./clone.js";
import { changesIn, corrected, damagedFiles } from "./correcting.js";
import { embeddedReport } from "./embedded.js";
import { waitingSessions } from "./training.js";

/** @type {Record<string, string>} */
const GRADES = { good: "Good likeness", fair: "Rough likeness", poor: "⚠ Poor likeness", unchecked: "Unchecked" };

/** @type {Page} */
export async function playerPage(_signal, id) {
  const path = `players/${id}`;
  /** @type {Player} */
  const player = await get(path);
  const visits = player.history
    .toReversed()
    .map((visit) => [
      link("", day(visit.date), `${path}/visits/${visit.id}`),
      [
        DEVICES[visit.device],
        visit.imported > 0 && h(".aside", `${visit.imported} imported ${visit.imported > 1 ? "files" : "file"}`),
      ],
      SUPPORTS[visit.support],
      visit.device === "files" ? "–" : visit.runs,
      visit.device === "files" ? "–" : (GRADES[visit.grade] ?? h("span.aside", "Not fitted")),
    ]);
  return [
    heading(
      [["Players", ""]],
      [player.code, simulatedBadge(player)],
      !player.simulated && link(".button.primary", "Start a visit", `${path}/new`),
    ),
    player.problems
      .filter((problem) => !player.damaged.some((each) => each.text === problem))
      .map((problem) => h("p.problem", problem)),
    damagedFiles(id, player.damaged),
    await waitingSessions(id),
    h(
      "section.card",
      h(
        ".spread",
        h("h2", "Visits"),
        h(
          ".row",
          h("span.aside", `Affected side: ${player.affected_side ?? "not noted"}`),
          button(".quiet", "Edit details", () => edit(path, player), { id: "edit" }),
        ),
      ),
      player.notes && h("p.notes", player.notes),
      visits.length
        ? table(["Date", "Played with", "Support", "Runs that count", "Clone"], visits)
        : h("p.aside", "No visits yet."),
    ),
    visits.length > 0 && cloneCard(path, player, designedLevels(path, player)),
    visits.length > 0 && embeddedReport("Progress", `${path}/progress`, `progress-${fileTag(id)}.html`),
    h(
      "section.card",
      h("h2", "This player's data"),
      h(
        "p.aside",
        "An export holds every visit and the up-to-date clone, and can be restored here or on another computer.",
      ),
      h("p.aside", "Their folder is ", h("code", player.folder), ", inside the one that About names."),
      h(
        ".actions",
        downloadLink("Export", `${path}/export`),
        button(".danger", "Delete this player", () => erase(path, player)),
      ),
    ),
  ];
}

/** @type {(path: string, player: Player) => Content} */
function designedLevels(path, { queue, compared, simulated }) {
  /** @param {Forecast} each */
  const predicted = (each) => `wins ${winRate(each.win_rate, [each.low, each.high])}, in ${Math.round(each.seconds)} s`;
  /** @param {Level} level */
  const unqueue = (level) =>
    button(
      ".quiet",
      "Remove",
      async () => {
        corrected(`${level.name} is no longer queued.`, await remove(`${path}/queue/${level.id}`));
        await refresh();
      },
      { "aria-label": `Remove ${level.name}` },
    );
  const rows = [
    ...queue.map((level) => [
      level.name,
      predicted(level.prediction),
      simulated ? "A simulated player has no next visit" : "★ queued for the next visit",
      unqueue(level),
    ]),
    ...compared.map((each) => [
      each.level,
      predicted(each.prediction),
      `won ${each.wins} of ${each.runs}${each.seconds ? `, in ${Math.round(each.seconds)} s` : ""}`,
      each.finding,
    ]),
  ];
  return rows.length > 0 && [h("h3", "Designed levels"), table(["Level", "Predicted", "Actual", ""], rows)];
}

/** @type {(path: string, player: Player) => void} */
function edit(path, player) {
  const notes = field("Notes", h("textarea", { name: "notes", rows: 3, maxLength: 5000, value: player.notes }));
  const differ = player.history.some((visit) => visit.affected_side !== player.affected_side);
  const visitsToo =
    player.history.length > 0 &&
    h(
      "label.choice",
      h("input", { type: "checkbox", name: "every_visit", checked: !differ }),
      differ ? "Some visits note another side. Correct those too" : "Show a corrected side in every visit",
    );
  ask(
    "Edit details",
    [choices("Affected side", "affected_side", SIDES, player.affected_side), visitsToo, notes],
    "Save",
    async ({ every_visit, ...fields }) => {
      const changes = changesIn(fields, { ...player });
      const everyVisit = Boolean(every_visit) && (differ || "affected_side" in changes);
      corrected("The details are changed.", await put(path, { ...changes, every_visit: everyVisit }));
      refresh();
    },
  );
}

/** @type {(path: string, player: Player) => void} */
function erase(path, player) {
  const warning = h(
    "p",
    "Every visit, run and clone of this player will be gone for good, and so will what was played under their code in the other games. Export them first if you may need them. Levels that were designed for them stay, without their code, and so do backups that you have made.",
  );
  const typed = field(
    `To confirm, type ${player.code}`,
    h("input", { type: "text", name: "code", autocomplete: "off" }),
  );
  ask(
    "Delete this player?",
    [warning, typed],
    "Delete for good",
    async ({ code }) => {
      if (code.trim().normalize() !== player.code) throw new Error("That is not the player's code.");
      await remove(path);
      go("");
      toast(`${player.code} is deleted.`);
    },
    ".danger",
  );
}
