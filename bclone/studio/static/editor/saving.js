// Saving a level, and saying truly where the work is kept.

import { Refusal } from "../api.js";
import { ask, button, fill, h } from "../dom.js";
import { go } from "../router.js";

const ELSEWHERE = {
  changed: "This level was changed in another tab, so saving here would overwrite that.",
  deleted: "This level was deleted in another tab.",
  drafted: "This level has other unsaved changes, from another tab. Only one of the two can be saved as this level.",
};

/**
 * @param {import("./keeper.js").Keeper} keeper
 * @param {LevelHistory} history
 * @param {AbortSignal} signal
 */
export function saving(keeper, history, signal) {
  const state = h("span.aside.kept", { role: "status" });
  const notice = h("", { role: "alert" });
  const overtaken = () => keeper.elsewhere === "changed" || keeper.elsewhere === "deleted";
  /** @type {{ level: LevelDraft, why: string } | null} */
  let refusal = null;
  let said = "";
  let address = location.hash;

  function show() {
    if (refusal?.level !== history.present) refusal = null;
    fill(state, stateOf(keeper, overtaken()));
    // Not once another page is on its way.
    if (!signal.aborted && location.hash === address && address !== `#/${keeper.path}`) {
      address = `#/${keeper.path}`;
      window.history.replaceState(null, "", address);
    }
    const news = JSON.stringify([
      keeper.autosave.problem,
      keeper.elsewhere,
      refusal?.why,
      keeper.resumed && keeper.unsaved,
    ]);
    if (news === said) return;
    said = news;
    fill(
      notice,
      keeper.autosave.problem &&
        h(
          "p.problem",
          h("strong", "Your latest changes are not kept yet, so leave this tab open. "),
          keeper.autosave.problem,
        ),
      refusal && h("p.notice", h("strong", "Kept as a draft, but not yet as a level. "), refusal.why),
      keeper.elsewhere &&
        h(
          ".notice.row",
          h("span", ELSEWHERE[keeper.elsewhere]),
          button(".primary", "Save mine as a copy", () => save(true)),
          overtaken() && button("", "Discard mine", discard),
        ),
      !keeper.elsewhere &&
        keeper.id &&
        keeper.resumed &&
        keeper.unsaved &&
        h(
          ".notice.row",
          h("span", "These are your unsaved changes from earlier."),
          button("", "Discard the changes", discard),
        ),
    );
  }

  /** Gives whether the drawing is now a level. If not, it is a draft, and the notice says why. */
  async function save(asCopy = !keeper.own) {
    const before = history.present;
    const copying = asCopy && keeper.id && keeper.elsewhere !== "deleted" && before.name === keeper.stored?.name;
    const level = copying ? { ...before, name: `${before.name.slice(0, 190)} copy` } : before;
    try {
      await keeper.save(level, asCopy);
      if (history.present === before) history.set(level);
      await keeper.autosave.save();
      show();
      return true;
    } catch (error) {
      await keeper.autosave.save();
      if (error instanceof Refusal && error.status === 400 && keeper.unsaved && !keeper.autosave.problem)
        refusal = { level: before, why: error.message };
      else if (asCopy || !overtaken()) throw error;
      return pointOut();
    }
  }

  function pointOut() {
    show();
    notice.scrollIntoView({ block: "nearest" });
    return false;
  }

  async function isCurrent() {
    await keeper.lookElsewhere();
    return !overtaken() || pointOut();
  }

  function discard() {
    const next = keeper.elsewhere === "deleted" ? "levels" : `editor/${keeper.id}`;
    ask(
      "Discard what is in this tab?",
      h("p", "Its unsaved changes will be gone for good."),
      "Discard",
      async () => {
        await keeper.discard();
        go(next);
      },
      ".danger",
    );
  }

  keeper.changed = show;
  return {
    state,
    notice,
    show,
    save: () => save(),
    /**
     * For what works on the stored level, which must be the one on the screen.
     * @type {(action: (id: string) => unknown) => () => Promise<void>}
     */
    afterSaving: (action) => async () => {
      const stored = await (keeper.id && !keeper.unsaved ? isCurrent() : save());
      if (stored && keeper.id) await action(keeper.id);
    },
  };
}

/** @type {(keeper: import("./keeper.js").Keeper, overtaken: boolean) => Content} */
function stateOf({ autosave: { problem, pending }, unsaved, own, id }, overtaken) {
  if (problem) return "Not kept";
  if (unsaved) return pending ? "Keeping the draft…" : "Draft kept";
  if (overtaken) return "Out of date";
  return own ? "✓ Saved" : id && "Built in; saving makes a copy";
}
