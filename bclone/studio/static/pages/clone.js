// On a player's page: what their clone rests on, and past predictions beside what happened.

import { get, messageOf } from "../api.js";
import { downloadLink, fill, h, table } from "../dom.js";
import { counted, DEVICES, day } from "../words.js";

const KINDS = { probe: "Probes", training: "Training" };
const MOST_ROWS = 6;

/** @type {(path: string, player: Player, designed: Content) => Content} */
export function cloneCard(path, player, designed) {
  // The page does not wait, since the clone may have runs to catch up with.
  const basis = h("div", h("p.aside", "Bringing the clone up to date…"));
  get(`${path}/clone`).then(
    (clone) => fill(basis, clone ? basisOf(path, clone) : h("p", whyNoClone(player))),
    (error) => fill(basis, h("p.problem", messageOf(error))),
  );
  return h("section.card", h("h2", "The clone"), basis, predictions(player), designed);
}

/** @param {Player} player */
function whyNoClone({ history }) {
  return history.some((visit) => visit.runs > 0)
    ? "There is none now. Open a visit with runs that count, and press Fit the clone. From then on it learns from later runs by itself."
    : "There is none yet, and training alone does not make one. Play the probes in a visit's step Play. From then on the clone learns from later runs by itself.";
}

/** @type {(path: string, clone: PlayersClone) => Content} */
function basisOf(path, clone) {
  const learnt = clone.learnt_runs
    ? `It has since learnt from ${counted(clone.learnt_runs, "more run")}, and is up to date with the play of ${day(clone.learnt_on)}.`
    : "It will learn from later runs by itself.";
  return [
    h(
      "p",
      `It was fitted to ${counted(clone.fitted_runs, "run")} of ${day(clone.fitted_on)} (${DEVICES[clone.device]?.toLowerCase() ?? "device not noted"}). ${learnt}`,
    ),
    clone.unlike_runs > 0 &&
      h(
        "p.notice",
        `It passes over ${counted(clone.unlike_runs, "later run")} with another device, tilt scale or posture, or with a moved centre. For a clone of that set-up, play the probes with it.`,
      ),
    h(".actions", downloadLink("Download the clone", `${path}/clone/file`)),
  ];
}

/** @param {Tally} tally */
function finding({ wins, by_chance: [fewest, most] }) {
  return wins < fewest ? "fewer than predicted" : wins > most ? "more than predicted" : "within chance";
}

/** @param {Player} player */
function predictions({ tally, tallies }) {
  if (!tally) return null;
  /** @param {Tally} each */
  const range = ({ by_chance: [fewest, most] }) => (fewest === most ? `${most}` : `${fewest} to ${most}`);
  /** @param {Player["tallies"]} rows */
  const tableOf = (rows) =>
    table(
      ["Played", "Predicted wins", "Actual wins", ""],
      rows.map((each) => [
        `${KINDS[each.kind]}, ${day(each.date)}`,
        `${each.expected.toFixed(1)} (${range(each)})`,
        `${each.wins} of ${each.runs}`,
        finding(each),
      ]),
    );
  return [
    h("h3", "Predicted and actual wins"),
    h(
      "p",
      `The player won ${tally.wins} of ${counted(tally.runs, "run")}, where ${tally.expected.toFixed(1)} wins were predicted. That is ${finding(tally)}.`,
    ),
    tableOf(tallies.slice(0, MOST_ROWS)),
    tallies.length > MOST_ROWS && h("details", h("summary", "Earlier visits"), tableOf(tallies.slice(MOST_ROWS))),
    h(
      "p.aside",
      "Each prediction was noted before its run. With exact predictions, the wins would lie in the range in brackets about nine times in ten. Probes, and training without a usable clone, are predicted from that visit's runs alone.",
    ),
  ];
}
