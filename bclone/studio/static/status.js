// What the server is doing: its job, runs that it could not save, or being gone.

import { get, post, remove } from "./api.js";
import { ask, button, downloadLink, fill, h } from "./dom.js";
import { timer } from "./lifetime.js";
import { refresh } from "./router.js";

const SERVER_POLL_MS = 3000;
const JOB_POLL_MS = 300;
/** @type {number | string} */
let bannerSays = 0;

export async function watchServer() {
  await checkServer();
  setTimeout(watchServer, SERVER_POLL_MS);
}

export async function checkServer() {
  const news = await get("status").then(
    (status) => status.unsaved,
    (error) => error.message,
  );
  const banner = document.querySelector("#banner");
  // Closing the studio takes the banner away.
  if (news === bannerSays || !banner) return;
  bannerSays = news;
  fill(banner, news !== 0 && h(".problem", typeof news === "string" ? news : unsaved(news)));
}

/** @param {number} count */
function unsaved(count) {
  /** @param {() => Promise<unknown>} request */
  const then = (request) => async () => {
    await request();
    await Promise.all([checkServer(), refresh()]);
  };
  const discard = () =>
    ask(
      "Discard the run?",
      h("p", "It will be gone for good."),
      "Discard",
      then(() => remove("unsaved")),
      ".danger",
    );
  return [
    h(
      "p",
      h("strong", `${count} ${count > 1 ? "runs are" : "run is"} not saved. `),
      "Keep the studio open, and free some space on the disk.",
    ),
    h(
      ".row",
      button(
        ".primary",
        "Save again",
        then(() => post("unsaved")),
      ),
      downloadLink("Download", "unsaved"),
      button(".danger", "Discard", discard),
    ),
  ];
}

/** @param {string} subject */
export async function runningJob(subject) {
  const { job } = await get("status");
  return job?.state === "running" && job.subject === subject ? job : null;
}

/**
 * A progress bar for a running job. `finished` gets the job once it is done, has failed or is cancelled.
 * @param {Job} job
 * @param {(job: Job) => unknown} finished
 * @param {AbortSignal} signal
 */
export function jobPanel(job, finished, signal) {
  const bar = h("progress", { max: 1, "aria-label": job.title });
  const doing = h("p", { role: "status" }, job.doing);
  const poll = timer(signal, JOB_POLL_MS, async () => {
    const latest = await get("status").then(
      (status) => status.job,
      () => job,
    );
    if (signal.aborted) return;
    // Another tab may already have started the next one.
    job = latest?.subject === job.subject ? latest : { ...job, state: "cancelled" };
    if (job.done) bar.value = job.done;
    if (doing.textContent !== job.doing) fill(doing, job.doing);
    if (job.state === "running") poll.start();
    else finished(job);
  });
  poll.start();
  return h(
    "section.card",
    h("h2", job.title),
    bar,
    doing,
    button("", "Cancel", () => remove("job"), { id: "cancel-job" }),
  );
}
