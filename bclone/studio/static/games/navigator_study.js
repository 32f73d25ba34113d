// The study that the thesis planned: questions, a practice game, six games in a balanced order, and questions.

import { get, put } from "../api.js";
import { button, downloadLink, field, form, h, heading, select } from "../dom.js";
import { go, refresh } from "../router.js";
import { runGame } from "./live.js";
import { navigator } from "./navigator.js";

const CRUMBS = [
  ["Other games", "games"],
  ["Navigator", "games/navigator"],
];
const OFTEN = { 0: "0: never", 1: "1", 2: "2", 3: "3", 4: "4", 5: "5: every day" };
/** @type {(name: string, label: string) => Content} */
const text = (name, label) => field(label, h("textarea", { name, rows: 2, maxLength: 2000 }));
/** @type {(name: string, label: string, options: Record<string, string>) => Content} */
const menu = (name, label, options) => field(label, select({ "": "No answer", ...options }, { name, value: "" }));

/** @type {Page} */
export async function studyPage(_signal, participant) {
  const title = heading(
    CRUMBS,
    participant ? `Participant ${participant}` : "A study with people",
    downloadLink("Download the log", "games/navigator/study"),
  );
  if (!participant) {
    const number = field(
      "Participant's number",
      h("input", { type: "number", name: "number", min: 1, max: 999, value: 1, required: true }),
      "The orders of the games balance over each 6 participants.",
    );
    return [
      title,
      h(
        "section.card",
        h("p", "A practice game and six more, of five minutes each. Get each person's consent first."),
        form(number, h("button.primary", "Begin or go on"), ({ number }) => go(`games/navigator/study/${number}`)),
      ),
    ];
  }
  const path = `games/navigator/study/${participant}`;
  /** @type {{ player: string, games: { level: string, done: boolean }[], answered: string[] }} */
  const { player, games, answered } = await get(path);
  /** @type {(name: string, content: Content) => Content} */
  const questions = (name, content) => [
    title,
    h(
      "section.card",
      h("h2", name),
      form(content, h("button.primary", "Go on"), (answers) => put(path, answers).then(refresh)),
    ),
  ];
  if (!answered.includes("age")) {
    return questions("Before you begin", [
      text("age", "Your age"),
      text("gender", "Your gender, if you wish to say"),
      menu("played before", "Have you been in a study of this game before?", { no: "No", yes: "Yes" }),
      menu("device use", "How often do you use a device like this one?", OFTEN),
      menu("genre use", "How often do you play games of this kind?", OFTEN),
    ]);
  }
  const undescribed = games.slice(1).find(({ level, done }) => done && !answered.includes(`${level}: first goal`));
  if (undescribed) {
    return questions("About that game", [
      text(`${undescribed.level}: first goal`, "What earned points at first?"),
      text(`${undescribed.level}: second goal`, "What earned points after the change?"),
    ]);
  }
  const next = games.findIndex(({ done }) => !done);
  if (next >= 0) {
    const play = () =>
      runGame("navigator", navigator, { player, participant, level: games[next].level }, { strict: true }).then(
        refresh,
      );
    const task = next
      ? "The rule will change once. Think aloud, and press “The rule has changed” when you notice."
      : "This game has no score. Try landing, bumping and fusing.";
    return [
      title,
      h(
        "section.card",
        h("h2", next ? `Game ${next} of 6` : "Practice"),
        h("p", navigator.how),
        h("p", task),
        h(".actions", button(".primary", "Start", play)),
      ),
    ];
  }
  if (!answered.includes("method")) {
    return questions("Last questions", [
      text("method", "How did you find out the rules?"),
      text("easiest", "Which rule was the easiest?"),
      text("hardest", "Which was the hardest?"),
    ]);
  }
  return [title, h("section.card", h("h2", "That was all. Thank you."))];
}
