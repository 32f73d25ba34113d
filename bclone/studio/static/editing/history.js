// Undo and redo, for every editor. A state is never changed in place, so undoing is only going back to one.

import { button } from "../dom.js";

/** @template State */
export class History {
  /** Called after every change, and at the end of a stroke. */
  changed = () => {};
  inStroke = false;

  /**
   * @param {State} present
   * @param {State[]} past
   * @param {State[]} future
   */
  constructor(present, past = [], future = []) {
    this.present = present;
    this.past = past;
    this.future = future;
  }

  /**
   * Goes on to a new state. Changes that are part of one stroke are undone together.
   * @param {State} state
   */
  set(state, stroke = false) {
    if (state === this.present) return;
    if (!(stroke && this.inStroke)) this.past.push(this.present);
    this.future = [];
    this.#show(state, stroke);
  }

  endStroke() {
    if (this.inStroke) this.#show(this.present, false);
  }

  undo() {
    this.#shift(this.past, this.future);
  }

  redo() {
    this.#shift(this.future, this.past);
  }

  /** @type {(from: State[], to: State[]) => void} */
  #shift(from, to) {
    const state = from.pop();
    if (state === undefined) return;
    to.push(this.present);
    this.#show(state, false);
  }

  /** @type {(state: State, inStroke: boolean) => void} */
  #show(state, inStroke) {
    this.present = state;
    this.inStroke = inStroke;
    this.changed();
  }
}

/**
 * The Undo and Redo buttons, and a listener for their keys. `show()` disables a button that has nothing to do.
 * @template State
 * @param {History<State>} history
 */
export function undoControls(history) {
  const undo = button("", "Undo", () => history.undo());
  const redo = button("", "Redo", () => history.redo());
  return {
    buttons: [undo, redo],
    show() {
      undo.disabled = history.past.length === 0;
      redo.disabled = history.future.length === 0;
    },
    /** @param {KeyboardEvent} event */
    onkeydown(event) {
      const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
      if (key !== "z" && key !== "y") return;
      event.preventDefault();
      if (key === "y" || event.shiftKey) history.redo();
      else history.undo();
    },
  };
}
