// The yard: children, their friendships and their talk, one child's mind, and a person's choices.

import { button, field, fill, find, h, select, svg } from "../dom.js";

const REPLY_SECONDS = 8;
const TURNS_A_SECOND = 10;
const TURNS_A_TICK = 2.5;

/** @type {Game<PlaygroundScene, PlaygroundView>} */
export const playground = {
  title: "Playground",
  about:
    "Children move, wait and trade insults. Each learns from the rewards of her own goals, and they end up different.",
  how: "You are one of the children. The yard waits while you choose. If you do not answer an insult in time, you have disagreed.",
  watching: "See who likes whom. Select a child for her goals, preferences and mood.",
  stage,
};

/** @type {Game<PlaygroundScene, PlaygroundView>["stage"]} */
function stage({ width, height, names, ticks, me, played }, { send, watching }) {
  const size = width / 40;
  const crowd = names.length > 20;
  const web = svg("g");
  const bubbles = svg("g");
  const panel = h("");
  const clock = h("strong");
  let selected = played[0];
  /** @type {object | null} */
  let order = null;
  /** @type {number | null} */
  let asking = null;
  let owed = 0;
  let patience = Infinity;
  /** @type {PlaygroundView} */
  let latest;
  const marked = watching ? played : [];
  /** @param {number} index */
  const label = (index) => (marked.includes(index) ? `${names[index]} ★` : names[index]);
  /** @param {number} index */
  const look = (index) => ({ class: marked.includes(index) ? "child played" : "child" });
  const children = names.map((name, index) => {
    const body = svg(
      "g",
      { ...look(index), role: "img", "aria-label": label(index) },
      svg("circle", { r: crowd ? size * (marked.includes(index) ? 0.9 : 0.5) : 1.7 }),
      !crowd && svg("text", { class: "letter", "font-size": 1.05 }, name),
    );
    body.onclick = () => watching && choose(index);
    return body;
  });
  /** @param {number[]} besides */
  const everyone = (besides = []) =>
    Object.fromEntries(
      [...names.keys()].filter((index) => !besides.includes(index)).map((index) => [index, label(index)]),
    );
  const picker = select(everyone(), { value: selected, onchange: () => choose(Number(picker.value)) });
  const whom = select(everyone([me]), { id: "whom" });
  const about = select(everyone([me]), { id: "about", selectedIndex: 1 });
  const view = `${-3 * size} ${-5 * size} ${width + 6 * size} ${height + 8 * size}`;
  const yard = svg(
    "svg",
    { class: "yard", viewBox: view, role: "group", "aria-label": "The yard" },
    crowd && web,
    children,
    marked.map((index) => children[index]),
    bubbles,
  );
  // In a ring, nobody hides anybody's lines. A crowd has no room for one, so there the lines lie in the yard.
  const seats = names.map((_, index) =>
    [Math.sin, Math.cos].map((wave, axis) => (axis ? -6.5 : 17) * wave((2 * Math.PI * index) / names.length)),
  );
  const ring =
    !crowd &&
    svg(
      "svg",
      { class: "yard ring", viewBox: "-23 -9 46 18", role: "img", "aria-label": "The web of friendships" },
      web,
      seats.map((seat, index) =>
        svg(
          "g",
          { ...look(index), transform: `translate(${seat})` },
          svg("circle", { r: 1.7 }),
          svg("text", { class: "letter", "font-size": 1.05 }, names[index]),
        ),
      ),
    );

  /** @param {number} index */
  function choose(index) {
    selected = index;
    picker.value = String(index);
    show(latest);
    send(() => ({ ticks: 0, selected }));
  }
  /** @param {string} event */
  function give(event, how = "", more = {}) {
    order = { event, child: names[me], how, ...more };
    fill(panel, h("p", "…"));
  }
  function activities() {
    /** @type {(event: string, how: string, subject?: HTMLSelectElement) => () => void} */
    const other = (event, how, subject) => () => {
      if (how === "gossip" && whom.value === about.value)
        throw new Error("Gossip is about someone else. Choose two different children.");
      give(event, how, { target: names[Number(whom.value)], subject: subject && names[Number(subject.value)] });
    };
    return [
      h("h2", "What do you do?"),
      field("Whom", whom),
      h(
        ".row",
        button("", "Go to her", other("move", "towards")),
        button("", "Go away from her", other("move", "away")),
        button("", "Insult her", other("insult", "to her face", whom)),
        button("", "Run down the one you like least", other("insult", "least liked")),
      ),
      field("Gossip about", about),
      h(
        ".row",
        button("", "Gossip", other("insult", "gossip", about)),
        button(".primary", "Wait", () => give("wait")),
      ),
    ];
  }
  /** @param {{ speaker: number, subject: number }} insult */
  function replies({ speaker, subject }) {
    return [
      h("h2", `${names[speaker]} insults ${subject === me ? "you" : names[subject]}`),
      h("p", `Silence for ${REPLY_SECONDS} s means that you disagree.`),
      h(
        ".row",
        button(".primary", "Agree", () => give("reply", "agree")),
        button("", "Disagree", () => give("reply", "disagree")),
      ),
    ];
  }
  /** @type {(at: Point, text: string, kind: string, lift: number) => Content} */
  function bubble(at, text, kind, lift) {
    const wide = (text.length * 0.62 + 1) * size;
    const x = Math.min(Math.max(at[0], wide / 2 - 3 * size), width + 3 * size - wide / 2);
    return svg(
      "g",
      { class: `bubble ${kind}`, transform: `translate(${x} ${at[1] + lift * size})` },
      svg("rect", { x: -wide / 2, y: -0.9 * size, width: wide, height: 1.8 * size, rx: 0.6 * size }),
      svg("text", { class: "letter", "font-size": size }, text),
    );
  }
  /** @param {PlaygroundView} view */
  function show(view) {
    latest = view;
    const { tick, places, links, talk, asks, child, minds } = view;
    fill(clock, `${me < 0 ? "" : `You are ${names[me]} · `}Tick ${tick} of ${ticks}`);
    children.forEach((body, index) => {
      body.style.transform = `translate(${places[index][0]}px, ${places[index][1]}px)`;
      body.classList.toggle("chosen", index === (watching ? selected : me));
    });
    const ends = crowd ? places : seats;
    // Each child draws her own half of the line, so a feeling that is not returned shows.
    fill(
      web,
      links
        .filter((link) => !(crowd && watching) || link.slice(0, 2).includes(selected))
        .map(([a, b, kind]) =>
          svg("path", {
            class: kind,
            "stroke-width": crowd ? 0.18 * size : 0.2,
            d: `M${ends[a]}L${ends[a].map((x, axis) => (x + ends[b][axis]) / 2)}`,
          }),
        ),
    );
    fill(
      bubbles,
      talk
        .slice(-6)
        .map(({ speaker, listener, subject, agreed }) => [
          bubble(
            places[speaker],
            subject === listener ? `You stink, ${names[listener]}!` : `${names[subject]} stinks!`,
            "insult",
            -3,
          ),
          bubble(places[listener], agreed ? "Yes" : "No", "reply", 3),
        ]),
    );
    const mind = minds?.[selected] ?? child;
    if (mind) fill(panel, mind.index === selected && [h("h2", names[selected]), inside(mind)]);
    if (asks && asks.number !== asking) {
      asking = asks.number;
      patience = asks.for === "reply" ? REPLY_SECONDS * TURNS_A_SECOND : Infinity;
      fill(panel, asks.for === "reply" ? replies(asks) : activities());
      find(panel, "select, button").focus({ preventScroll: true });
    }
    if (!asks) asking = null;
  }
  /** @param {number} speed */
  function turn(speed) {
    // Turns stop during a pause and in a hidden tab, and so does the time to answer.
    if (asking !== null && !order && --patience <= 0) give("reply", "disagree");
    if (asking !== null && !order) return null;
    owed += (watching ? speed : 2.5) / TURNS_A_TICK;
    if (owed < 1 && !order) return null;
    const message = { ticks: Math.max(Math.floor(owed), 1), order, selected };
    owed = owed % 1;
    order = null;
    return message;
  }
  const legend = h("span.aside", "From each child, half a line: solid green to a friend, dashed red to an enemy.");
  const side = h("", watching && [field("Child", picker), h("p.aside", `★ and a blue ring mark ${watching}.`)], panel);
  return {
    element: h("", { tabIndex: -1 }, h(".spread", clock), h(".beside", h("", yard, ring, legend), side)),
    show,
    turn,
  };
}

/** @param {ChildMind} mind */
function inside({ goals, mood, preferences }) {
  /** @type {(label: string, value: number | null, low?: number) => Content} */
  const meter = (label, value, low = 0) =>
    h("label.meter", h("span", label), value === null ? "has none" : h("meter", { min: low, max: 1, value }));
  /** @param {Record<string, number>} options */
  const order = (options) =>
    Object.keys(options)
      .sort((a, b) => options[b] - options[a])
      .map((name) => `${name} (${Number(options[name].toFixed(2)) + 0})`)
      .join(", ");
  return [
    meter(`Mood: ${mood > 0.3 ? "happy" : mood < -0.3 ? "unhappy" : "so-so"}`, mood, -1),
    h("h3", "She wants"),
    goals.map(({ text, met }) => meter(text, met)),
    h("h3", "She prefers, over all contexts"),
    Object.entries(preferences).map(([name, options]) => h("p.aside", h("strong", `${name}: `), order(options))),
  ];
}
