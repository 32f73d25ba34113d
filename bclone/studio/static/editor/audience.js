// Choosing the players, and how they would do together.

import { post, Refusal } from "../api.js";
import { button, fill, h, svg, table } from "../dom.js";
import { percent, simulatedBadge } from "../words.js";
import { predictionText } from "./prediction.js";

const MOST_NAMED = 8;

/** @param {string[]} ids */
export const rememberChoice = (ids) => sessionStorage.setItem("clones", ids.join(" "));

/**
 * The choice is remembered from page to page.
 * @param {PlayerName[]} clones
 */
export function cloneChooser(clones, changed = () => {}) {
  const remembered = (sessionStorage.getItem("clones") ?? "")
    .split(" ")
    .filter((id) => clones.some((clone) => clone.id === id));
  const boxes = new Map(
    clones.map((clone) => [
      clone,
      h("input", {
        type: "checkbox",
        checked: remembered.length ? remembered.includes(clone.id) : clone === clones[0],
      }),
    ]),
  );
  const brought = clones.filter((clone) => clone.brought);
  const [real, simulated] = [false, true].map((kind) =>
    clones.filter((clone) => !clone.brought && clone.simulated === kind),
  );
  const chosen = () => clones.filter((clone) => boxes.get(clone)?.checked).map((clone) => clone.id);
  const summary = h("summary");
  function count() {
    const members = clones.filter((clone) => boxes.get(clone)?.checked);
    fill(summary, `Choose players: ${members.length === 1 ? members[0].code : `${members.length} chosen`}`);
  }
  function onchange() {
    rememberChoice(chosen());
    count();
    changed();
  }
  /** @type {(label: string, members: PlayerName[]) => Content} */
  const pick = (label, members) =>
    button(".quiet", label, () => {
      for (const [clone, box] of boxes) box.checked = members.includes(clone);
      onchange();
    });
  /** @type {(legend: string, members: PlayerName[]) => Content} */
  const group = (legend, members) =>
    members.length > 0 &&
    h(
      "fieldset",
      h("legend.aside", legend),
      h(
        ".row",
        members.map((clone) => h("label.choice", boxes.get(clone), clone.code)),
      ),
    );
  count();
  const element = h(
    ".chooser",
    h(
      ".row",
      brought.length > 0 && pick(`Your game (${brought.length})`, brought),
      real.length > 0 && pick(`Everyone${brought.length ? " in the studio" : ""} (${real.length})`, real),
      pick("All simulated", simulated),
      pick("Nobody", []),
    ),
    h(
      "details",
      { onchange },
      summary,
      h(".members", group("Your game", brought), group("Clones", real), group("Simulated", simulated)),
    ),
  );
  return { element, chosen };
}

/**
 * What a prediction depends on. A new name or a lock needs no new one.
 * @param {LevelDraft} level
 */
const playable = ({ rows, time_limit, rim, physics }) => ({ rows, time_limit, rim, physics });

/**
 * `question()` gives the level and the clones. `shown` gets each prediction, or null when there is none.
 * @type {(question: Question, shown: (found: Audience | null) => void) => { elements: Content, update(): void }}
 */
export function audiencePanel(question, shown) {
  const results = h("", { "aria-live": "polite" }, h("p.aside", "Predicting… The first time takes a little longer."));
  const each = h("");
  const details = h("details", { hidden: true }, h("summary", "Each player"), each);
  const key = ({ draft, clones } = question()) => JSON.stringify([playable(draft), clones]);
  let asking = false;
  /** @type {string | null} */
  let answered = null;

  /** One request at a time, and an answer about an earlier drawing is never shown. */
  async function update() {
    if (asking) return;
    for (asking = true; answered !== key(); ) {
      const body = question();
      const asked = key();
      results.ariaBusy = "true";
      const found = body.clones.length ? await post("audience", body).catch((error) => error) : null;
      if (asked !== key()) continue;
      show(found);
      // A studio that was gone may be back at the next try.
      answered = found instanceof Error && !(found instanceof Refusal) ? null : asked;
      break;
    }
    asking = false;
    results.ariaBusy = "false";
  }

  /** @param {Audience | Error | null} found */
  function show(found) {
    const failed = found instanceof Error;
    if (failed) fill(results, h("p.problem", h("strong", "There is no prediction. "), found.message));
    else fill(results, found ? audienceText(found) : h("p.aside", "Choose a player to predict."));
    const audience = failed ? null : found;
    const members = audience?.members ?? [];
    details.hidden = members.length < 2;
    if (!details.hidden) fill(each, memberTable(members));
    shown(audience);
  }
  return { elements: [results, details], update };
}

/** @param {Audience} found */
function audienceText(found) {
  const { alone, members, shut_out: names, spread, trouble, warnings } = found;
  const place = trouble && h("p", trouble.sentence);
  if (alone) return predictionText(alone.player, alone, place);
  const simulated = members.filter((member) => member.simulated).length;
  const more = names.length > MOST_NAMED && ` and ${names.length - MOST_NAMED} more`;
  return h(
    ".prediction",
    h(
      "h3",
      `${members.length} players`,
      simulated > 0 && [" ", h("span.badge", simulated < members.length ? `${simulated} simulated` : "Simulated")],
    ),
    h(
      "p",
      h("span.rate", `Win ${percent(found.win_rate)}`),
      " on average, ",
      h("span.whole", `mostly ${spread.map(percent).join(" to ")}`),
    ),
    spreadChart(found),
    h(
      "p.shut-out",
      names.length
        ? [h("strong", "Shut out: "), names.slice(0, MOST_NAMED).join(", "), more, "."]
        : "Nobody is shut out.",
    ),
    place,
    warnings.map((warning) => h("p.notice", warning)),
  );
}

/**
 * A dot for each player, stacked on their win rate to the nearest five points.
 * @param {Audience} found
 */
function spreadChart({ members, spread: [low, high] }) {
  const ground = 52;
  const piles = Array.from({ length: 21 }, (_, at) =>
    members.filter((member) => Math.round(20 * member.win_rate) === at),
  );
  const step = Math.min(10, (ground - 12) / Math.max(...piles.map((pile) => pile.length - 1), 1));
  const dots = piles.map((pile, at) =>
    pile.map((member, height) =>
      svg(
        "circle",
        { class: member.shut_out ? "out" : "in", cx: `${5 * at}%`, cy: ground - 6 - step * height, r: 4.5 },
        svg("title", {}, `${member.player}: ${percent(member.win_rate)}`),
      ),
    ),
  );
  return h(
    ".rates",
    svg(
      "svg",
      { height: ground + 18, role: "img", "aria-label": "The spread of the players' win rates" },
      svg("rect", { class: "band", x: `${100 * low}%`, width: `${100 * (high - low)}%`, height: ground }),
      svg("line", { class: "grid", x2: "100%", y1: ground, y2: ground }),
      [0, 0.25, 0.5, 0.75, 1].map((rate) =>
        svg("text", { x: percent(rate), y: ground + 15, "text-anchor": "middle" }, percent(rate)),
      ),
      dots,
    ),
  );
}

/** @param {Audience["members"]} members */
function memberTable(members) {
  /** @type {(member: Audience["members"][0]) => Content[]} */
  const row = (member) => [
    [member.player, simulatedBadge(member)],
    h("span.whole", `${percent(member.win_rate)}, ${Math.round(member.median_seconds)} s`),
  ];
  return h(".members", table(["Player", "Wins, time"], members.toSorted((a, b) => a.win_rate - b.win_rate).map(row)));
}
