// The quest: keyboard play, and a planner's stacks as it plays.

import { button, fill, h, svg } from "../dom.js";
import { ARROWS } from "../editing/grid.js";
import { mapEditor } from "./quest_editor.js";
import { ground, tile } from "./quest_tiles.js";

/** @type {Record<string, string>} */
const WAYS = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" };
/** @type {Record<string, string>} */
const ENDINGS = { won: "Won", died: "Died", timeout: "Out of turns", "gave up": "Gave up" };

/** @type {Game<QuestScene, QuestView>} */
export const quest = {
  title: "Quest",
  about:
    "Find the exit past locks and monsters. Your games become cases, and a planner adapts them to play other maps in your style.",
  how: "The arrow keys walk, open and attack. G picks up, E wears the newest gear, and the full stop waits.",
  watching: "A planner shows its goals and actions as it plays. Your clone can play as soon as you have won a game.",
  extra: mapEditor,
  stage,
};

/** @type {Game<QuestScene, QuestView>["stage"]} */
function stage({ grid, health }, { send, watching }) {
  const things = svg("g");
  const state = h("strong", { role: "status" });
  const side = h("");
  const map = svg(
    "svg",
    { class: "dungeon", viewBox: `0 0 ${grid[0].length} ${grid.length}`, role: "group", "aria-label": "The map" },
    ground(grid),
    things,
  );
  /** @type {QuestView} */
  let latest;
  let beat = 0;
  /** @type {(x: number, y: number) => Thing[]} */
  const at = (x, y) => latest.things.filter((thing) => thing.at?.[0] === x && thing.at?.[1] === y);
  /** @type {(input: string, on?: string | number) => object} */
  const give = (input, on) => ({ order: { input, on } });
  // Keys may be pressed faster than turns come back, so each becomes an input only when its turn has come.
  /** @param {string} key */
  const orderFor = (key) => {
    const step = ARROWS[key];
    if (step) {
      const [across, down] = step;
      const blocker = at(latest.at[0] + across, latest.at[1] + down).find((thing) => thing.blocks);
      return give(!blocker ? "step" : blocker.kind === "monster" ? "attack" : "open", WAYS[key]);
    }
    const item =
      key === "g"
        ? at(...latest.at).find(({ kind }) => ["key", "weapon", "armour"].includes(kind))
        : key === "e" && newest.findLast(wearable);
    return item ? give(key === "g" ? "pick up" : "equip", item.id) : give("wait");
  };
  /** @type {Thing[]} */
  let newest = [];
  /** @param {Thing} thing */
  const wearable = (thing) => thing.kind !== "key" && !thing.worn;
  /** @param {string} key */
  const press = (key) => send(() => orderFor(key));
  const pad = h(
    ".row",
    [
      ["←", "ArrowLeft"],
      ["↑", "ArrowUp"],
      ["↓", "ArrowDown"],
      ["→", "ArrowRight"],
      ["Pick up", "g"],
      ["Wait", "."],
    ].map(([label, key]) => button("", label, () => press(key), { "aria-label": WAYS[key] ?? label })),
  );
  const element = h(
    "",
    { tabIndex: -1 },
    h(".spread", state),
    h(".beside", h("", map, !watching && h(".actions", pad)), side),
  );
  element.onkeydown = (event) => {
    if (
      watching ||
      event.ctrlKey ||
      event.metaKey ||
      !(WAYS[event.key] || ["g", "e", "."].includes(event.key.toLowerCase()))
    )
      return;
    event.preventDefault();
    press(WAYS[event.key] ? event.key : event.key.toLowerCase());
  };

  function inventory() {
    /** @type {(label: string, input: string, thing: Thing) => Content} */
    const action = (label, input, thing) =>
      button(
        ".quiet",
        label,
        () => {
          send(give(input, thing.id));
          element.focus();
        },
        { "aria-label": `${label} ${thing.about}` },
      );
    return newest.map((thing) =>
      h(
        "p.aside",
        `${thing.about}${thing.worn ? " (worn)" : ""} `,
        !watching && [wearable(thing) && action("Wear", "equip", thing), action("Drop", "drop", thing)],
      ),
    );
  }
  /** @param {QuestView} view */
  function show(view) {
    latest = view;
    const order = newest.map(({ id }) => id);
    newest = view.things
      .filter(({ held }) => held)
      .sort((a, b) => (order.indexOf(a.id) + 1 || 99) - (order.indexOf(b.id) + 1 || 99));
    fill(
      things,
      view.things.map(
        (each) =>
          each.at &&
          tile(each.at, each.kind, each.colour, each.about, ["door", "teleport"].includes(each.kind) && !each.blocks),
      ),
      view.companion && tile(view.companion.at, "companion"),
      tile(view.at, "player"),
    );
    fill(
      state,
      `${view.over ? `${ENDINGS[view.outcome]} in turn` : "Turn"} ${view.turn} · health ${view.health} of ${health} · damage ${view.strength[0]} · defence ${view.strength[1]}`,
    );
    const near = view.things.filter(
      (each) => each.at && Math.abs(each.at[0] - view.at[0]) + Math.abs(each.at[1] - view.at[1]) <= 2,
    );
    /** @type {(kind: string, label: string, items: string[]) => Content} */
    const list = (kind, label, items) => [
      h("h3", label),
      h(
        kind,
        { "aria-label": label },
        items.map((text) => h("li", text)),
      ),
    ];
    fill(
      side,
      view.plan
        ? [
            list("ol.stack", "Goals", view.plan.goals.slice(0, 8)),
            list("ol.stack", "Actions", view.plan.actions),
            list("ul.thoughts", "Latest thoughts", view.plan.log),
          ]
        : list(
            "ul.stack",
            "Nearby",
            near.map(({ about }) => about),
          ),
      view.companion?.reason && h("p.notice", `The companion helps: it saw ${view.companion.reason}.`),
      h("h3", `Held: ${newest.length} of 6`),
      inventory(),
    );
  }
  return {
    element,
    show,
    turn: watching ? (speed) => (speed > 1 || ++beat % 2 ? { turns: Math.ceil(speed / 2) } : null) : undefined,
  };
}
