// Have levels evolved for one player or several: alternatives, or a series.

import { get, post } from "../api.js";
import { button, choices, chosenIn, field, form, h, heading, link } from "../dom.js";
import { cloneChooser } from "../editor/audience.js";
import { queueLevel } from "../editor/handing.js";
import { drawPrediction, levelPicture, predictionText } from "../editor/prediction.js";
import { seriesCard } from "../editor/series.js";
import { refresh } from "../router.js";
import { jobPanel } from "../status.js";

const DIRECTIONS = { "": "None", left: "Left", right: "Right", forward: "Forward", back: "Back" };
const KINDS = { alternatives: "Different levels, equally hard", series: "A series, in order" };
const LONGEST_SERIES = 12;

/** @type {Page} */
export async function designPage(signal, original) {
  const [clones, status, level] = await Promise.all([
    get("clones"),
    get("status"),
    original && get(`levels/${original}`),
  ]);
  const job = status.job?.subject === "design" ? status.job : null;
  const top = heading([["Levels", "levels"]], level ? `Variations of ${level.name}` : "Design for a player");
  if (job?.state === "running") return [top, jobPanel(job, refresh, signal)];
  const result = job?.state === "done" && job.result.order.original === (original ?? null) ? job.result : null;
  // The series may have been ungrouped since.
  const shown = result?.series
    ? await get(`series/${result.series}`).then(seriesCard, () => null)
    : result && designs(result, clones, await get("levels"));
  return [
    top,
    job?.state === "failed" && h("p.problem", job.result),
    shown,
    orderForm(clones, original, result?.order),
  ];
}

/** @type {Page} */
export async function seriesPage(_signal, id) {
  return [heading([["Levels", "levels"]], "Series"), seriesCard(await get(`series/${id}`))];
}

/** @type {(clones: PlayerName[], original?: string, last?: DesignOrder) => Content} */
function orderForm(clones, original, last) {
  /** @type {(name: string, value: number | string, min: number, max: number, required?: boolean) => Content} */
  const number = (name, value, min, max, required = true) =>
    h("input", { type: "number", name, value, min, max, required, placeholder: "any" });
  const rates = (last?.series.length ? last.series : [0.9, 0.75, 0.6, 0.45]).map((rate) => +(100 * rate).toFixed(2));
  const parts = {
    alternatives: h(
      "fieldset.row.wide.flush",
      field("Wins, %", number("percent", Math.round(100 * (last?.win_rate ?? 0.7)), 1, 100)),
      field("Levels", number("count", last?.count ?? 3, 1, 6)),
    ),
    series: h(
      "fieldset.flush",
      field(
        "Wins on each level, %",
        h("input", { type: "text", name: "percents", value: rates.join(", "), required: true }),
        "Each level grows out of the one before.",
      ),
    ),
  };
  const chooser = cloneChooser(clones);
  const kinds = choices("What to design", "kind", KINDS, last?.series.length ? "series" : "alternatives");
  function showChosenPart() {
    for (const [kind, part] of Object.entries(parts)) part.hidden = part.disabled = kind !== chosenIn(kinds);
  }
  kinds.onchange = showChosenPart;
  showChosenPart();
  const fields = [
    chooser.element,
    kinds,
    Object.values(parts),
    field("Seconds a run", number("seconds", last?.seconds ?? "", 1, 600, false)),
    choices("Direction to exercise", "train", DIRECTIONS, last?.train ?? ""),
    h(
      "p.aside",
      "A few levels for one player take under a minute. Several players take longer, and the target is their mean.",
      original && " Cells that you locked in the editor stay as they are.",
    ),
  ];
  return h(
    "section.card",
    last && h("h2", "Design more"),
    form(fields, h("button.primary", "Design"), async ({ kind, percent, percents, seconds, count, train }) => {
      const targets = kind === "series" ? { series: sharesIn(percents) } : { win_rate: percent / 100, count: +count };
      await post("design", {
        clones: chooser.chosen(),
        ...targets,
        seconds: +seconds || null,
        train: train || null,
        original,
      });
      await refresh();
    }),
  );
}

/** @param {string} text */
function sharesIn(text) {
  const words = text.split(/[\s,;%]+/).filter(Boolean);
  const wrong = words.find((word) => !(Number(word) >= 1 && Number(word) <= 100));
  if (wrong) throw new Error(`“${wrong}” is not a win rate from 1 to 100. Write percentages, such as 90, 70, 50.`);
  if (words.length < 2 || words.length > LONGEST_SERIES)
    throw new Error(`A series has from 2 to ${LONGEST_SERIES} win rates, such as 90, 70, 50.`);
  return words.map((word) => Number(word) / 100);
}

/** @type {(result: Designs, clones: PlayerName[], levels: Level[]) => Content} */
function designs({ order, code, designs: found }, clones, levels) {
  const queueable = clones.some((clone) => !clone.simulated && [order.clone, ...order.clones].includes(clone.id));
  /** @param {Designs["designs"][0]} design */
  function card({ level: designed, preview, shortfall }) {
    const level = levels.find((each) => each.id === designed.id && !each.problem);
    if (!level) return h("section.card", h("p.aside", `${designed.name} was deleted.`));
    const prediction = () => [
      levelPicture(level, `${level.name}, with the predicted play`, (scene) => drawPrediction(scene, preview)),
      predictionText(level.name, preview),
      shortfall && h("p.problem", shortfall),
    ];
    const edited = () => [
      levelPicture(level, level.name, () => {}),
      h("p", h("strong", level.name), " was edited since. Open it for its prediction."),
    ];
    return h(
      "section.card",
      level.version === designed.version ? prediction() : edited(),
      h(
        ".actions",
        link(".button", "Edit or play", `editor/${level.id}`),
        queueable && button("", "Queue", () => queueLevel(level.id)),
      ),
    );
  }
  const fewer = found.length < order.count && ` Only ${found.length} that really differ could be found.`;
  return [h("p", `Designed for ${code}, and saved with your levels.`, fewer), h(".designs", found.map(card))];
}
