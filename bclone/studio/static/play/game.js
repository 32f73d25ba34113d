// One run, over the whole window: wait for the input, count down, play, and say how it went.

import { GONE, openGameSocket } from "../api.js";
import { button, fill, h, modal } from "../dom.js";
import { board, STEP_ON } from "../inputs/board.js";
import { INPUTS } from "../inputs/devices.js";
import { everyFrame, onAbort, partOf, timer, whileOpen } from "../lifetime.js";
import { gameBar, leaveFullScreen } from "./bar.js";
import { Cues } from "./cues.js";
import { forTherapist, keeping, verdict } from "./ending.js";
import { icon } from "./icons.js";
import { wordsIn } from "./language.js";
import { screenKind } from "./preferences.js";
import { along, between, Scene } from "./scene.js";
import { prepareSound, sound } from "./sound.js";
import { ballSprite, ghostSprite } from "./sprite.js";
import { Stars } from "./stars.js";

const STEP_MS = 20;
const COUNT_FROM = 3;
const COUNT_MS = 800;
// An unchanged input is repeated, because the server pauses at silence.
const READ_EVERY_MS = 10;
const REPEAT_MS = 100;
const BUSY_MS = 200;
const LEAST_READING_MS = 1000;
const READING_A_HINT_MS = 5000;

/** @typedef {import("./sprite.js").Sprite} Sprite */
/**
 * What follows a run of a sequence.
 * @typedef {object} Interlude
 * @property {Content} content
 * @property {string} [headline] Makes it a screen of its own, in place of the run's outcome.
 * @property {"button" | "unasked"} [next] What starts the next run, if there is one.
 * @property {string} [done] The label of the only button after the last run.
 */
/**
 * Levels that follow each other without a click.
 * @typedef {object} Sequence
 * @property {string} title
 * @property {(signal: AbortSignal) => Content} [besideTitle] For the therapist.
 * @property {number} restMs How long an outcome shows at least.
 * @property {(outcome: string, signal: AbortSignal) => Promise<Interlude>} interlude Is asked after each run.
 */

/**
 * Calls `read` all the time. A page that was busy first lets the waiting reports in, or the board would seem silent.
 * @type {(signal: AbortSignal, read: () => unknown) => void}
 */
function keepReading(signal, read) {
  let last = performance.now();
  const reading = setInterval(() => {
    const wasBusy = performance.now() - last > BUSY_MS;
    last = performance.now();
    if (!wasBusy) read();
  }, READ_EVERY_MS);
  onAbort(signal, () => clearInterval(reading));
}

function remedy() {
  if (!board.connected || board.silent) return button(".primary", "Connect the board", () => board.connect());
  return !board.tare && button(".primary", "Set the zero", () => board.zero());
}

/**
 * Plays one run, and resolves to "again", "onward" or "done", or to "unasked" if a sequence goes on by itself.
 * @param {object} run
 * @param {{ level: string | LevelDraft | null, probe?: boolean, player?: string, visit?: string, practice?: boolean }} run.opening
 * @param {Device} run.device
 * @param {Words} [run.words]
 * @param {BallPath | false} [run.ghost] A path to race.
 * @param {boolean} [run.onward] Whether to offer a next level.
 * @param {Sequence} [run.sequence]
 * @param {import("./bar.js").Standing} [run.standing]
 * @param {boolean} [run.brisk] Shortens the countdown, for a player who has just played. After a pause it is whole.
 * @param {(cause: PauseCause) => unknown} [run.interrupted] Is told of each pause that nobody asked for.
 * @returns {Promise<string>}
 */
export function playRun({ opening, device, words = wordsIn(), ghost, onward, sequence, standing, brisk, interrupted }) {
  prepareSound();
  const canvas = h("canvas", { role: "img", "aria-label": words("board"), tabIndex: -1 });
  const message = h(".message", { role: "status" });
  const stage = h(".stage", canvas);
  const cues = new Cues(stage, words);
  const pauseButton = button("", words("pause"), () => pause("by-hand"));
  const bar = gameBar({ words, pause: pauseButton, racing: Boolean(ghost), standing });
  const dialog = modal(screenKind(), words("game"), bar.element, stage, cues.caption);
  dialog.lang = words.code;
  stage.append(message);
  const signal = whileOpen(dialog);
  bar.title.after(h("", sequence?.besideTitle?.(signal)));
  // The input is let go when the run ends, so that the keys work on the buttons again.
  const steering = partOf(signal);
  const input = INPUTS[device]({ stage, changed: () => send(), signal: steering.signal });
  // loading, then waiting, counting and playing in turn; or paused, until someone presses Go on; then over.
  let phase = "loading";
  /** @type {PauseCause | null} Null while play has not begun. */
  let pausedFor = null;
  /** @type {string | number | null} */
  let shown = null;
  let countingSince = 0;
  /** @type {Scene} */
  let scene;
  /** @type {BoardView & { heard: number }} */
  let view;
  /** @type {Sprite} */
  let ball;
  /** @type {Sprite} */
  let rival;
  /** @type {Stars} */
  let stars;
  let sent = { text: "", now: 0 };

  /** @type {(command?: "go" | "pause" | "stop", cause?: PauseCause) => void} */
  function send(command, cause) {
    const text = JSON.stringify({ do: command, cause, ...input.read() });
    const now = performance.now();
    if (!scene || (text === sent.text && now - sent.now < REPEAT_MS)) return;
    if (sendText(text)) sent = { text, now };
  }

  /** @type {(key: typeof shown, content?: () => Content) => void} */
  function say(key, content) {
    if (key === shown) return;
    shown = key;
    fill(message, content?.());
    (message.querySelector("button") ?? canvas).focus({ preventScroll: true });
  }

  /** @param {PauseCause} cause */
  function pause(cause) {
    if (phase === "loading") dialog.close();
    if (["loading", "paused", "over"].includes(phase)) return;
    phase = "paused";
    pausedFor = cause;
    send("pause", cause);
    if (cause !== "by-hand") interrupted?.(cause);
  }

  /** @returns {PauseCause} */
  const causeOfProblem = () => (input.steppedOff?.() ? "step-off" : "no-signal");

  /** @param {PauseCause | null} cause */
  const reason = (cause) => cause && cause !== "by-hand" && h("p", words(`pause.${cause}`));

  /** @param {string | null | undefined} problem */
  function showPause(problem) {
    const off = problem === STEP_ON;
    say(`paused ${problem}`, () => [
      icon(off ? "stepOn" : "pause"),
      h("h3", words(pausedFor ? "paused" : "nearlyReady")),
      reason(pausedFor),
      problem && !off ? forTherapist(problem) : h("p", words(off ? "stepOn" : "gameWaits")),
      h(
        ".actions",
        problem ? device === "board" && remedy() : button(".primary", words("goOn"), () => (phase = "waiting")),
        button("", words("endRun"), () => send("stop")),
      ),
    ]);
  }

  function tick() {
    if (phase === "loading" || phase === "over") return;
    const problem = input.problem?.();
    if (document.hidden) pause("hidden");
    if (problem && (phase !== "waiting" || view.seconds)) pause(causeOfProblem());
    // Whoever is still stepping onto a board must not be met by a countdown.
    if (problem && device === "board") [phase, brisk] = ["paused", false];
    if (problem || phase === "paused") return showPause(problem);
    if (phase === "waiting") [phase, countingSince] = ["counting", performance.now()];
    if (phase === "playing") return send();
    const count =
      COUNT_FROM - Number(Boolean(brisk) && !pausedFor) - Math.floor((performance.now() - countingSince) / COUNT_MS);
    if (count !== shown) sound(count > 0 ? "count" : "go");
    // The number is on both sides, for a player who overlooks one of them.
    const steer = () => [
      h("h3.count", count),
      h("p", words(/** @type {Word} */ (`steer.${device}`))),
      h("h3", { "aria-hidden": "true" }, count),
    ];
    if (count > 0) return say(count, steer);
    input.begin?.();
    phase = "playing";
    send("go");
    say(null);
  }

  /** @type {(content: Content, mayRepeat: boolean) => void} */
  function finish(content, mayRepeat) {
    phase = "over";
    steering.abort();
    pauseButton.disabled = true;
    /** @type {(kind: string, label: string, value: string) => Content} */
    const leave = (kind, label, value) => button(kind, label, () => dialog.close(value));
    const next = mayRepeat && onward && leave(".primary", words("nextLevel"), "onward");
    const buttons = [
      next,
      leave(next ? "" : ".primary", words("done"), "done"),
      mayRepeat && leave("", words("playAgain"), "again"),
    ];
    say("over", () => [content, h(".actions", buttons)]);
  }

  /** @type {(outcome: Content, asking: Promise<Interlude>, restMs: number) => Promise<void>} */
  async function goOn(outcome, asking, restMs) {
    finish(outcome, false);
    const watching = partOf(signal);
    const ended = performance.now();
    /** @type {(key: string, interlude: Interlude) => void} */
    function show(key, { headline, content, next, done = words("done") }) {
      const buttons = [
        next === "button" && button(".primary", words("goOn"), () => dialog.close("onward")),
        button(next === "button" ? "" : ".primary", next ? words("pauseSession") : done, () => dialog.close("done")),
      ];
      message.classList.toggle("whole-screen", Boolean(headline));
      say(key, () => [headline ? h("h3", headline) : outcome, content, h(".actions", buttons)]);
    }
    /** @type {Promise<PauseCause>} */
    const interruption = new Promise((resolve) => {
      const look = () => {
        if (document.hidden) resolve("hidden");
        if (device === "board" && input.problem?.()) resolve(causeOfProblem());
      };
      keepReading(watching.signal, look);
      document.addEventListener("visibilitychange", look, { signal: watching.signal });
    });
    /** @type {Interlude} */
    const answer = await asking.catch((error) => ({ content: forTherapist(error.message) }));
    show("interlude", answer);
    if (answer.next !== "unasked") return watching.abort();
    const rest = Math.max(restMs - (performance.now() - ended), LEAST_READING_MS);
    timer(watching.signal, rest, () => dialog.close("unasked")).start();
    const cause = await interruption;
    watching.abort();
    interrupted?.(cause);
    show("interrupted", { content: [reason(cause), h("p", words("sessionWaits"))], next: "button" });
  }

  /** @type {BoardListeners} */
  const on = {
    ready(news) {
      scene = new Scene(canvas, news.level);
      ball = ballSprite(scene);
      if (ghost) rival = ghostSprite(scene);
      stars = new Stars(scene, news.stars);
      function draw() {
        scene.clear();
        stars.arrange();
      }
      draw();
      new ResizeObserver(draw).observe(canvas);
      const remark = !opening.visit ? words("notRecorded") : opening.practice && words("practice");
      fill(bar.title, sequence?.title ?? news.level.name, remark && ` ${remark}`);
      on.step(news);
      phase = "waiting";
    },
    step(news) {
      view = { ...news, heard: performance.now() };
      cues.hear(news);
      if (news.scoring) stars.take(news.scoring.collected);
    },
    // Only the messages were late, and the player is still in place. The countdown starts again.
    paused: () => (phase = phase === "playing" ? "waiting" : phase),
    refused: ({ why }) => finish([h("h3", words("refused")), forTherapist(why)], false),
    ended(ending) {
      const { outcome, hint, unsaved } = ending;
      if (outcome !== "stopped") sound(outcome === "won" ? "won" : "lost");
      const told = verdict(words, ending, view.scoring?.score);
      if (!sequence || unsaved || outcome === "stopped") return finish([told, keeping(ending)], !unsaved && !sequence);
      goOn(told, sequence.interlude(outcome, signal), hint ? READING_A_HINT_MS : sequence.restMs);
    },
    cutOff: () => finish([h("h3", words("cutOff")), forTherapist(GONE)], false),
  };
  const sendText = openGameSocket("play", { ...opening, tare_kg: device === "board" ? board.tare : null }, on, signal);

  everyFrame(signal, () => {
    if (!scene) return;
    const share = phase === "playing" ? Math.min((performance.now() - view.heard) / STEP_MS, 1) : 0;
    if (ghost) rival.moveTo(along(ghost, view.seconds + (share * STEP_MS) / 1000).at);
    const at = between(view.at, view.next, share);
    ball.moveTo(at, view.next);
    cues.show(phase === "playing" ? view : null, scene.inPixels(at));
    bar.show(view);
  });

  keepReading(steering.signal, tick);
  addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      pause("by-hand");
    },
    { signal: steering.signal },
  );
  document.addEventListener("visibilitychange", () => document.hidden && pause("hidden"), { signal: steering.signal });
  // In full screen, the browser keeps the first Esc for itself.
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || pause("by-hand"), {
    signal: steering.signal,
  });
  say("loading", () => h("p", words("loading")));

  const choice = () => dialog.returnValue || "done";
  onAbort(signal, () => choice() === "done" && leaveFullScreen());
  return new Promise((resolve) => onAbort(signal, () => resolve(choice())));
}
