// A series as a strip of levels under its difficulty curve.

import { remove } from "../api.js";
import { ask, button, h, link, svg } from "../dom.js";
import { go, refresh } from "../router.js";
import { percent, simulatedBadge, winRate } from "../words.js";
import { exportDialog, queueDialog } from "./handing.js";
import { drawPrediction, levelPicture } from "./prediction.js";

/** @param {Series} series */
export function seriesCard({ id, name, clones, steps }) {
  const previews = steps.flatMap((step) => step.preview ?? []);
  const warnings = new Set(previews.flatMap((preview) => preview.warnings));
  const notes = [...warnings].map((warning) => h("p.notice", warning));
  const disabled = steps.some((step) => step.missing);
  return h(
    "section.card",
    h("h2", name, previews.length > 0 && simulatedBadge(previews[0])),
    curve(steps),
    h(
      "p.aside",
      steps[0].target !== null && "The dashed line is the target. ",
      "Each dot is the predicted win rate, and its bar the 90% interval.",
      clones.length > 1 && " They are the mean over the players.",
    ),
    h("ol.strip", steps.map(tile)),
    steps.map(({ missing }, index) => missing && gap(id, missing, index + 1)),
    steps.map(({ shortfall }, index) => shortfall && h("p.problem", `Level ${index + 1}: ${shortfall}`)),
    notes.length > 1 ? h("details", h("summary", `${notes.length} warnings about these predictions`), notes) : notes,
    h(
      ".actions",
      button(".primary", "Queue the series", () => queueDialog("queued-series", { series: id }, clones), { disabled }),
      button("", "Export the series", () => exportDialog(`series/${id}`, true), { disabled }),
      button(".danger", "Ungroup", () => forgetSeries(id)),
    ),
  );
}

/** @type {(series: string, level: string, number: number) => Content} */
const gap = (series, level, number) =>
  h(
    ".problem.row",
    h("span", `Level ${number} is missing, so the series cannot be queued or exported as it is.`),
    button("", "Take it out", () => remove(`series/${series}/steps/${level}`).then(refresh)),
  );

/** @param {string} id */
export function forgetSeries(id) {
  ask(
    "Ungroup this series?",
    h("p", "Its levels stay among yours. Their order and the curve are forgotten."),
    "Ungroup",
    async () => {
      await remove(`series/${id}`);
      go("levels");
    },
    ".danger",
  );
}

/** @type {(step: Series["steps"][0], index: number) => Content} */
function tile({ level, target, preview, edited }, index) {
  const title = h("strong", `${index + 1}. `, target === null ? level?.name : `Target ${percent(target)}`);
  if (!level) return h("li", title, h("p.aside", "This level was deleted."));
  const picture = levelPicture(level, level.name, (scene) => preview?.heat && drawPrediction(scene, preview));
  picture.style.aspectRatio = String(Math.max(level.rows[0].length / level.rows.length, 0.75));
  return h(
    "li",
    link(
      ".level",
      [
        picture,
        title,
        h(
          "small",
          preview
            ? [
                `Wins ${winRate(preview.win_rate, preview.win_interval)}`,
                h("span", `about ${Math.round(preview.median_seconds)} s`),
              ]
            : `${edited ? "Edited since; open" : "Open"} it for its prediction`,
        ),
      ],
      `editor/${level.id}`,
    ),
  );
}

/** @param {Series["steps"]} steps */
function curve(steps) {
  /** @param {number} index */
  const x = (index) => `${(100 * (index + 0.5)) / steps.length}%`;
  /** @param {number} rate */
  const y = (rate) => 160 - 150 * rate;
  /** @type {(kind: string, rates: (number | undefined)[]) => Content} */
  const joined = (kind, rates) =>
    rates
      .slice(1)
      .map(
        (rate, at) =>
          rate !== undefined &&
          rates[at] !== undefined &&
          svg("line", { class: kind, x1: x(at), y1: y(rates[at]), x2: x(at + 1), y2: y(rate) }),
      );
  /** @type {(step: Series["steps"][0], index: number) => Content} */
  const marks = ({ target, preview }, index) => [
    preview &&
      svg("line", {
        class: "interval",
        x1: x(index),
        x2: x(index),
        y1: y(preview.win_interval[0]),
        y2: y(preview.win_interval[1]),
      }),
    target !== null && svg("circle", { class: "target", cx: x(index), cy: y(target), r: 8 }),
    preview && svg("circle", { class: "in", cx: x(index), cy: y(preview.win_rate), r: 5 }),
    svg("text", { x: x(index), y: 180, "text-anchor": "middle" }, String(index + 1)),
  ];
  return h(
    ".rates.curve",
    svg(
      "svg",
      { height: 184, role: "img", "aria-label": "The difficulty curve. Its figures stand under each level" },
      [0, 0.5, 1].map((rate) => [
        svg("line", { class: "grid", x2: "100%", y1: y(rate), y2: y(rate) }),
        svg("text", { y: y(rate) - 3 }, percent(rate)),
      ]),
      joined(
        "target",
        steps.map((step) => step.target ?? undefined),
      ),
      joined(
        "predicted",
        steps.map((step) => step.preview?.win_rate),
      ),
      steps.map(marks),
    ),
  );
}
