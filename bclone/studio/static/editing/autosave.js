// Saving in the background, for every editor: one write at a time, of the latest work, until the studio has it.

import { messageOf } from "../api.js";

const RETRY_MS = 2000;
/**
 * Those with work that the studio does not have yet. They go on trying after their page is left.
 * @type {Set<{ save(): Promise<void> }>}
 */
const behind = new Set();
addEventListener("beforeunload", (event) => behind.size && event.preventDefault());

/** Waits for one more try at every write, so that what is read next includes them. */
export const flushAutosaves = () => Promise.all([...behind].map((autosave) => autosave.save()));

/** @template Work */
export class Autosave {
  /**
   * Why the last write failed.
   * @type {string | null}
   */
  problem = null;
  /** @type {Promise<void> | null} */
  #writing = null;
  /**
   * As JSON, or null if it is not known what the studio has.
   * @type {string | null}
   */
  #written;
  #retry = 0;
  #editor;

  /**
   * @param {object} editor
   * @param {() => Work} editor.read Gives the latest work.
   * @param {(work: Work) => Promise<unknown>} editor.write Throws if it fails.
   * @param {() => unknown} editor.settled Called when everything is written, or a write has failed.
   * @param {boolean} upToDate Whether the studio has the work as it is now.
   */
  constructor(editor, upToDate) {
    this.#editor = editor;
    this.#written = upToDate ? JSON.stringify(editor.read()) : null;
  }

  get pending() {
    return this.#writing !== null || this.#differs;
  }

  get #differs() {
    return JSON.stringify(this.#editor.read()) !== this.#written;
  }

  /** Writes what is pending. It never throws; see `problem`. */
  async save() {
    if (!this.pending) return;
    this.#writing ??= this.#write().finally(() => {
      this.#writing = null;
      this.#editor.settled();
    });
    await this.#writing;
  }

  async #write() {
    clearTimeout(this.#retry);
    behind.add(this);
    try {
      while (this.#differs) {
        const work = this.#editor.read();
        await this.#editor.write(work);
        this.#written = JSON.stringify(work);
        this.problem = null;
      }
      behind.delete(this);
    } catch (error) {
      this.problem = messageOf(error);
      // The write may have arrived all the same.
      this.#written = null;
      this.#retry = setTimeout(() => this.save(), RETRY_MS);
    }
  }
}
