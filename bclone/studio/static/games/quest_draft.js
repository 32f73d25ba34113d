// The quest editor's map. It is saved in the workspace after each change, and its history outlives the page.

import { get, put } from "../api.js";
import { Autosave, flushAutosaves } from "../editing/autosave.js";
import { History } from "../editing/history.js";

const PATH = "games/quest/map";
const STEPS_STORED = 100;
const CONFLICT = "This map was changed in another tab, so your changes here are not saved.";

/** @type {MapDraft | undefined} */
let latest;

/**
 * Goes on with the map that is not saved yet, or else with the workspace's.
 * @param {() => Promise<string>} firstMap
 */
export async function openDraft(firstMap) {
  await flushAutosaves();
  const { text: stored } = await get(PATH);
  if (latest?.autosave.pending) return latest;
  const { past = [], future = [], latest: shown } = JSON.parse(sessionStorage.questSteps ?? "{}");
  const unsaved = localStorage.questMap;
  const text = unsaved ?? stored ?? shown ?? (await firstMap());
  if (shown !== undefined && shown !== text) past.push(shown);
  const base = unsaved === undefined ? stored : JSON.parse(localStorage.questMapBase ?? "null");
  latest = new MapDraft(new History(text, past, future), base, unsaved === undefined);
  latest.autosave.save();
  return latest;
}

class MapDraft {
  /** Called when the map or the history has changed. */
  changed = () => {};
  /** Called when saving has succeeded or failed. */
  settled = () => {};
  /**
   * The workspace's map, if another tab has changed that meanwhile.
   * @type {string | null}
   */
  other = null;
  #base;

  /**
   * @param {History<string>} history
   * @param {string | null} base The workspace's map as it was last seen.
   * @param {boolean} upToDate
   */
  constructor(history, base, upToDate) {
    this.history = history;
    this.#base = base;
    this.autosave = new Autosave(
      { read: () => history.present, write: (text) => this.#write(text), settled: () => this.settled() },
      upToDate,
    );
    history.changed = () => this.#keep();
  }

  get saved() {
    return this.history.present === this.#base;
  }

  /**
   * Ends a conflict. The map that loses is one Undo away.
   * @param {string} kept This map or the other.
   */
  settle(kept) {
    const { history, other } = this;
    if (other === null) return;
    this.#base = other;
    this.other = this.autosave.problem = null;
    history.set(other);
    history.set(kept);
    this.#keep();
  }

  #keep() {
    const { present, past, future } = this.history;
    this.autosave.save();
    this.changed();
    // Until the studio has a change, the browser keeps it, with the map that it was made from.
    if (this.autosave.pending)
      Object.assign(localStorage, { questMap: present, questMapBase: JSON.stringify(this.#base) });
    sessionStorage.questSteps = JSON.stringify({
      past: past.slice(-STEPS_STORED),
      future: future.slice(-STEPS_STORED),
      latest: present,
    });
  }

  /** @param {string} text */
  async #write(text) {
    this.other ??= (await put(PATH, { text, base: this.#base })).other;
    if (this.other !== null) throw new Error(CONFLICT);
    this.#base = text;
    if (localStorage.questMap !== this.history.present) return;
    localStorage.questMapBase = JSON.stringify(text);
    if (this.saved) localStorage.removeItem("questMap");
  }
}
