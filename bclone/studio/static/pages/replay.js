// A recorded run, with the clone beside it as a ghost.

import { get } from "../api.js";
import { button, fill, h, heading, link } from "../dom.js";
import { everyFrame } from "../lifetime.js";
import { preferences } from "../play/preferences.js";
import { along, Scene } from "../play/scene.js";
import { ballSprite, ghostSprite } from "../play/sprite.js";
import { day, OUTCOMES, simulatedBadge } from "../words.js";
import { playLevels } from "./playing.js";

const MOST_LINKS = 7;
/** @param {BallPath} path */
const duration = (path) => path.t.at(-1) ?? 0;

/** @type {Page} */
export async function replayPage(signal, path, id) {
  let seed = 0;
  const load = () => get(`${path}/runs/${id}?seed=${seed++}`);
  /** @type {[VisitAnswer, { level: Level, run: BallPath, ghost: BallPath | null }]} */
  let [visit, { level, run, ghost }] = await Promise.all([get(path), load()]);
  const { player } = visit;
  const canvas = h("canvas.replay", { role: "img", "aria-label": `The run on ${level.name}` });
  const scene = new Scene(canvas, level);
  const clock = h("span");
  const legend = h("p.aside");
  const stage = h(".stage", canvas);
  const ball = ballSprite(scene);
  const rival = ghost && ghostSprite(scene);
  const slider = h("input", { type: "range", min: 0, step: 0.1, value: 0, "aria-label": "Time in seconds" });
  const toggle = button(".primary", "", () => {
    if (seconds >= end) seconds = 0;
    setPlaying(!playing);
  });
  let seconds = 0;
  let end = 0;
  let playing = false;
  /** @type {number | undefined} */
  let then;

  /** @param {boolean} value */
  function setPlaying(value) {
    playing = value;
    fill(toggle, playing ? "Pause" : "Play");
  }

  function restart() {
    seconds = 0;
    end = Math.ceil(10 * Math.max(duration(run), ghost ? duration(ghost) : 0)) / 10;
    slider.max = String(end);
    /** @param {BallPath} each */
    const told = (each) =>
      `${(OUTCOMES[each.outcome] ?? "ended").replace("✓ ", "").toLowerCase()} after ${duration(each).toFixed(1)} s`;
    fill(
      legend,
      `● Ball and solid line: the ${player.simulated ? "simulated " : ""}player; ${told(run)}.`,
      h("br"),
      ghost
        ? `◌ Ring and dashed line: the clone; ${told(ghost)}. It differs each time, as people do.`
        : `${visit.was_fitted ? "This visit's clone is out of date" : "This visit has no clone yet"}. Fit the visit to see it here.`,
    );
    setPlaying(!preferences.calm);
  }

  slider.oninput = () => {
    setPlaying(false);
    seconds = slider.valueAsNumber;
  };
  everyFrame(signal, (now) => {
    if (playing) {
      seconds = Math.min(seconds + Math.min(now - (then ?? now), 100) / 1000, end);
      slider.valueAsNumber = seconds;
    }
    if (playing && seconds >= end) setPlaying(false);
    then = now;
    fill(clock, `${seconds.toFixed(1)} of ${end.toFixed(1)} s`);
    scene.clear();
    const own = along(run, seconds);
    const other = ghost && along(ghost, seconds);
    scene.trail([...run.points.slice(0, own.row + 1), own.at], false);
    if (ghost && other) scene.trail([...ghost.points.slice(0, other.row + 1), other.at], true);
    if (other) rival?.moveTo(other.at);
    ball.moveTo(own.at, own.next);
  });
  restart();

  const another = async () => {
    ({ ghost } = await load());
    restart();
  };
  // A board needs connecting first, which the Play step does. The example has no board.
  const race =
    visit.device === "board" && visit.open
      ? link(".button", "Race it in the Play step", `${path}/play`)
      : level.id &&
        button(
          "",
          "Race the clone",
          () =>
            playLevels(
              { ...visit, unrecorded: true, device: visit.device === "board" ? "keyboard" : visit.device },
              level,
              { racing: true },
            ),
          { id: "race" },
        );
  const links = () =>
    visit.runs.map(
      (each, index) =>
        !each.problem &&
        h(
          "a.button.quiet",
          { href: `#/${path}/runs/${each.id}`, "aria-current": each.id === id ? "page" : undefined },
          `${index + 1}. ${each.level}`,
        ),
    );
  const others = links();
  const place = visit.runs.findIndex((each) => each.id === id);
  const first = Math.max(Math.min(place - Math.floor(MOST_LINKS / 2), others.length - MOST_LINKS), 0);
  return [
    heading(
      [
        ["Players", ""],
        [player.code, `players/${player.id}`],
        [day(visit.date), path],
      ],
      [`Replay: ${level.name}`, simulatedBadge(player)],
      ghost && [button("", "Another run of the clone", another), race],
    ),
    h("section.card", stage, h(".row.transport", toggle, slider, clock), legend),
    h("nav.row", { "aria-label": "Runs of this visit" }, others.slice(first, first + MOST_LINKS)),
    others.length > MOST_LINKS && h("details", h("summary", `All ${others.length} runs`), h(".row", links())),
  ];
}
