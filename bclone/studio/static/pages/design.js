// Have levels evolved for a player.

import { get, post } from "../api.js";
import { button, choices, field, form, h, heading, link, select } from "../dom.js";
import { drawPrediction, predictionText, queueLevel } from "../editor/prediction.js";
import { Scene } from "../play/scene.js";
import { refresh } from "../router.js";
import { jobPanel } from "../status.js";

const DIRECTIONS = { "": "None", left: "Left", right: "Right", forward: "Forward", back: "Back" };

export async function designPage(original) {
  const [clones, status, level] = await Promise.all([get("clones"), get("status"), original && get(`levels/${original}`)]);
  const job = status.job?.subject === "design" ? status.job : {};
  const top = heading([["Levels", "levels"]], level ? `Variations of ${level.name}` : "Design for a player");
  if (job.state === "running") return [top, jobPanel(job, refresh)];
  const result = job.state === "done" && job.result.order.original === (original ?? null) ? job.result : null;
  return [top, job.state === "failed" && h("p.problem", job.result), result && designs(result, clones), orderForm(clones, original, result?.order)];
}

function orderForm(clones, original, last) {
  const players = Object.fromEntries(clones.map((clone) => [clone.id, `${clone.code}${clone.simulated ? " (simulated)" : ""}`]));
  const number = (name, value, min, max, required = true) => h("input", { type: "number", name, value, min, max, required, placeholder: "any" });
  const fields = [
    h(".row.wide",
      field("Player", select(players, { name: "clone", value: last?.clone })),
      field("Wins, %", number("percent", Math.round(100 * (last?.win_rate ?? 0.7)), 1, 100)),
      field("Seconds a run", number("seconds", last?.seconds ?? "", 1, 600, false)),
      field("Levels", number("count", last?.count ?? 3, 1, 6))),
    choices("Direction to exercise", "train", DIRECTIONS, last?.train ?? ""),
    h("p.aside", "Three levels take under a minute.", original && " Cells that you locked in the editor stay as they are."),
  ];
  return h("section.card", last && h("h2", "Design more"), form(fields, h("button.primary", "Design"), async ({ clone, percent, seconds, count, train }) => {
    await post("design", { clone, win_rate: percent / 100, seconds: +seconds || null, count: +count, train: train || null, original });
    await refresh();
  }));
}

function designs({ order, code, designs: found }, clones) {
  const hasVisits = clones.some((clone) => clone.id === order.clone && !clone.simulated);
  function card({ level, preview, shortfall }) {
    const canvas = h("canvas", { role: "img", "aria-label": `${level.name}, with the predicted play` });
    const scene = new Scene(canvas, level);
    new ResizeObserver(() => {
      scene.clear();
      drawPrediction(scene, preview);
    }).observe(canvas);
    return h("section.card", canvas, predictionText(level.name, preview), shortfall && h("p.problem", shortfall),
      h(".actions", link(".button", "Edit or play", `editor/${level.id}`), hasVisits && button("", "Queue", () => queueLevel(level.id, order.clone))));
  }
  const fewer = found.length < order.count && ` Only ${found.length} that really differ could be found.`;
  return [h("p", `Designed for ${code}, and saved with your levels.`, fewer), h(".designs", found.map(card))];
}
