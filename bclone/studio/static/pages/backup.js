// Backing up the whole workspace, and restoring it.

import { get, post } from "../api.js";
import { ask, button, downloadLink, field, fill, h, modal } from "../dom.js";
import { timer } from "../lifetime.js";
import { refresh } from "../router.js";

const POLL_MS = 500;
/** @type {Record<string, string>} */
const PLURALS = {
  series: "series",
  "recording of another game": "recordings of other games",
  "other file of a visit": "other files of visits",
};

/** @type {(signal: AbortSignal) => Promise<Content>} */
export async function backupCard(signal) {
  let { time } = await get("backup/last");
  const status = h("p", { role: "status" }, lastBackup(time));
  // The browser saves the file by itself, so only the server knows when it has all been sent.
  const poll = timer(signal, POLL_MS, async () => {
    const latest = await get("backup/last").catch(() => ({ time }));
    if (latest.time === time) return poll.start();
    time = latest.time;
    fill(status, lastBackup(time));
  });
  const download = downloadLink("Back up everything", "backup");
  download.onclick = poll.start;
  return h(
    "section.card",
    h("h2", "Backup"),
    status,
    h(
      "p.aside",
      "One ZIP file with every player, level and game goes to your downloads. It is not encrypted. Keep it on another disk, and protect it like any patient record.",
    ),
    h(".actions", download, restoreBackupButton()),
  );
}

/** @param {string | null} time */
function lastBackup(time) {
  if (!time) return h("strong", "No backup has been made here yet.");
  return `Last backed up on ${new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" })}.`;
}

export const restoreBackupButton = () => button("", "Restore a backup", restoreBackup);

function restoreBackup() {
  const chooser = h("input", { type: "file", name: "file", accept: ".zip", required: true });
  const hint =
    "What the backup has and this studio lacks is added, also players who were deleted since. Nothing here is removed, and only a damaged file is replaced.";
  ask("Restore a backup", field("Backup file", chooser, hint), "Restore", async ({ file }) => {
    const restored = await post("backup", file);
    await refresh();
    tell(restored);
  });
}

/** @param {{ added: Record<string, number>, differences: string[] }} restored */
function tell({ added, differences }) {
  const counts = Object.entries(added).map(
    ([kind, count]) => `${count} ${count === 1 ? kind : (PLURALS[kind] ?? `${kind}s`)}`,
  );
  const title = "The backup is restored";
  const dialog = modal(
    "",
    title,
    h("h2", title),
    h("p", counts.length > 0 ? `Added: ${counts.join(", ")}.` : "No player, visit or level was missing."),
    differences.map((text) => h("p.notice", text)),
    h(
      ".actions",
      button(".primary", "OK", () => dialog.close()),
    ),
  );
}
