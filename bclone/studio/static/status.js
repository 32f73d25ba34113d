// What the server is doing: its job, runs that it could not save, or being gone.

import { get, post, remove } from "./api.js";
import { ask, button, downloadLink, fill, h } from "./dom.js";
import { refresh } from "./router.js";

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let bannerSays = 0;

export async function watchServer() {
  for (;;) {
    await checkServer();
    await sleep(3000);
  }
}

export async function checkServer() {
  const news = await get("status").then((status) => status.unsaved, (error) => error.message);
  const banner = document.querySelector("#banner");
  // Closing the studio takes the banner away.
  if (news === bannerSays || !banner) return;
  bannerSays = news;
  fill(banner, news !== 0 && h(".problem", typeof news === "string" ? news : unsaved(news)));
}

function unsaved(count) {
  const then = (request) => async () => {
    await request();
    await Promise.all([checkServer(), refresh()]);
  };
  const discard = () => ask("Discard the run?", h("p", "It will be gone for good."), "Discard", then(() => remove("unsaved")), ".danger");
  return [
    h("p", h("strong", `${count} ${count > 1 ? "runs are" : "run is"} not saved. `), "Keep the studio open, and free some space on the disk."),
    h(".row", button(".primary", "Save again", then(() => post("unsaved"))), downloadLink("Download", "unsaved"), button(".danger", "Discard", discard)),
  ];
}

export async function runningJob(subject) {
  const { job } = await get("status");
  return job?.state === "running" && job.subject === subject ? job : null;
}

/** A progress bar for a running job. `finished` gets the job once it is done, has failed or is cancelled. */
export function jobPanel(job, finished) {
  const [bar, doing] = [h("progress", { max: 1, "aria-label": job.title }), h("p", { role: "status" }, job.doing)];
  const panel = h("section.card", h("h2", job.title), bar, doing, button("", "Cancel", () => remove("job"), { id: "cancel-job" }));
  (async () => {
    do {
      await sleep(300);
      const latest = await get("status").then((status) => status.job, () => job);
      // Another tab may already have started the next one.
      job = latest?.subject === job.subject ? latest : { state: "cancelled" };
      if (job.done) bar.value = job.done;
      if (job.doing && doing.textContent !== job.doing) fill(doing, job.doing);
    } while (job.state === "running" && panel.isConnected);
    if (panel.isConnected) finished(job);
  })();
  return panel;
}
