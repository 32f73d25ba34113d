// Keeps the editor's work in the workspace: as a level when it is saved, and until then as a draft.

import { call, get, post, put, Refusal, remove } from "../api.js";
import { Autosave, flushAutosaves } from "../editing/autosave.js";
import { blankLevel, only } from "./draft.js";

export async function listDrafts() {
  await flushAutosaves();
  return get("drafts");
}

/** @type {(draft: Pick<KeptDraft, "id" | "of">) => string} */
export const draftPath = ({ id, of }) => `editor${of ? `/${of}` : ""}?draft=${id}`;

/**
 * Goes on with the draft that is named, or else with the level's latest.
 * @type {(opened?: string, named?: string) => Promise<Keeper>}
 */
export async function openLevel(opened, named) {
  const drafts = (await listDrafts()).filter((each) => !each.problem && each.of === (opened ?? null));
  const draft = drafts.find((each) => each.id === named) ?? (opened ? drafts.at(0) : undefined);
  if (!opened) return new Keeper(null, blankLevel(), draft);
  const stored = await get(`levels/${opened}`).catch((error) => {
    // A draft outlives its level.
    if (!draft || !(error instanceof Refusal)) throw error;
  });
  return new Keeper(opened, stored, draft);
}

export class Keeper {
  /** Called when `elsewhere` or the state of `autosave` may have changed. */
  changed = () => {};
  /**
   * What another tab has done to the level.
   * @type {"changed" | "deleted" | "drafted" | null}
   */
  elsewhere = null;
  // No two editors write the same draft, so one that goes on with another's gives it a new name.
  #name = crypto.randomUUID().slice(0, 8);
  #inherited;
  #saved;
  #seen;

  /**
   * @param {string | null} id
   * @param {(LevelDraft & Partial<Level>) | void} stored The level as it was saved, unless it has been deleted.
   * @param {KeptDraft} [draft]
   */
  constructor(id, stored, draft) {
    this.id = id;
    this.stored = stored || null;
    this.level = only(draft?.level ?? /** @type {LevelDraft} */ (stored));
    this.resumed = Boolean(draft);
    this.#inherited = draft;
    this.#saved = this.stored && JSON.stringify(only(this.stored));
    this.#seen = (draft && this.unsaved ? draft.seen : this.stored?.version) ?? null;
    // A draft that equals its level is removed by the first write.
    const upToDate = !draft || this.unsaved;
    this.autosave = new Autosave(
      { read: () => this.#draft, write: (work) => this.#write(work), settled: () => this.#settled() },
      upToDate,
    );
  }

  get own() {
    return Boolean(this.id) && !this.stored?.built_in;
  }

  get unsaved() {
    return JSON.stringify(this.level) !== this.#saved;
  }

  /** The address at which this work is found again. */
  get path() {
    return this.unsaved
      ? draftPath({ id: this.#inherited?.id ?? this.#name, of: this.id })
      : `editor${this.id ? `/${this.id}` : ""}`;
  }

  get #draft() {
    return this.unsaved ? { level: this.level, of: this.id, seen: this.#seen } : null;
  }

  /** @param {object | null} draft */
  async #write(draft) {
    await call(draft ? "PUT" : "DELETE", `drafts/${this.#name}`, draft ?? undefined, { keepalive: true });
    if (this.#inherited) await remove(`drafts/${this.#inherited.id}?seen=${this.#inherited.version}`);
    this.#inherited = undefined;
  }

  #settled() {
    if (!this.autosave.problem) this.lookElsewhere();
    this.changed();
  }

  async lookElsewhere() {
    const id = this.id;
    const seen = this.#seen;
    const state = this.own && (await get(`levels/${id}/state`).catch(() => null));
    if (!state || id !== this.id || seen !== this.#seen) return;
    const others = Object.entries(state.drafts).filter(
      ([name, version]) => name !== this.#name && version !== this.#inherited?.version,
    );
    this.elsewhere = !state.version ? "deleted" : state.version !== seen ? "changed" : others.length ? "drafted" : null;
    this.changed();
  }

  /**
   * Throws if the level cannot be played, or if it would overwrite what another tab has done.
   * @type {(level: LevelDraft, asCopy: boolean) => Promise<void>}
   */
  async save(level, asCopy) {
    const { id, version } = await (asCopy
      ? post("levels", level)
      : this.#carefully(put(`levels/${this.id}?seen=${this.#seen}`, level)));
    Object.assign(this, { id, stored: level, resumed: false, elsewhere: null });
    this.#saved = JSON.stringify(level);
    this.#seen = version;
  }

  async discard() {
    this.#saved = JSON.stringify(this.level);
    await this.autosave.save();
    if (this.autosave.problem) throw new Error(this.autosave.problem);
  }

  async deleteLevel() {
    await this.#carefully(remove(`levels/${this.id}?seen=${this.#seen}`));
    await this.discard();
  }

  /** @type {<Answer>(request: Promise<Answer>) => Promise<Answer>} */
  async #carefully(request) {
    try {
      return await request;
    } catch (error) {
      await this.lookElsewhere();
      throw error;
    }
  }
}
