// The navigator's field: ships, planets and lines, and dragging a line from a ship.

import { button, fill, h, link, pointerIn, svg } from "../dom.js";
import { mindPanel } from "./navigator_mind.js";

/** @typedef {{ ship: number, points: Point[] }} Line */

/** @type {Record<string, string>} */
const COLOURS = {
  red: "#ff6b5e",
  blue: "#5ab0ff",
  yellow: "#ffe15a",
  purple: "#c58cff",
  orange: "#ffa640",
  green: "#5fd68b",
};
/** @type {(colour: string, size: number) => Content} */
const letter = (colour, size) => svg("text", { class: "letter", "font-size": size }, colour[0].toUpperCase());

/** @type {Game<NavigatorScene, NavigatorView>} */
export const navigator = {
  title: "Navigator",
  about: "Route spaceships while the scoring rule changes unannounced. Notice the change, and find out what pays now.",
  how: "Drag a line from a ship. A ship lands on the planet of its colour. Two basic colours fuse; any other bump costs a shield, or the ship. By keyboard, press Enter on a ship and then on its target.",
  watching: "See the goal agent's table, its losses and its alarms as it learns.",
  links: () => link(".button", "Run a study", "games/navigator/study"),
  stage,
};

/** @type {Game<NavigatorScene, NavigatorView>["stage"]} */
function stage({ field, seconds }, { watching, strict, level }) {
  const planets = svg("g");
  const lines = svg("g");
  const ships = svg("g");
  const pops = svg("g");
  const draft = svg("polyline", { class: "draft" });
  const sky = svg(
    "svg",
    { class: "sky", viewBox: `0 0 ${field.width} ${field.height}`, role: "group", "aria-label": "The field" },
    planets,
    lines,
    draft,
    ships,
    pops,
  );
  const score = h("strong");
  const advice = h("p.notice", { role: "status", hidden: true });
  const mind = watching ? mindPanel() : null;
  // Beside its button, because a toast would cover ships.
  const marked = h("span", { role: "status" });
  const advisor = h("input", { type: "checkbox" });
  /** @type {Line[]} */
  const drawn = [];
  let noticed = false;
  /** @type {Line | null} */
  let drawing = null;
  /** @type {number | null} */
  let picked = null;
  /** @type {NavigatorView} */
  let latest;
  let planetsShown = "";
  const sprites = new Map();
  const notice = button("", "The rule has changed", () => {
    noticed = true;
    fill(marked, `Marked at ${latest.time.toFixed(0)} s.`);
  });

  /** @param {PointerEvent} event */
  const place = (event) => pointerIn(sky, event);
  /** @type {(a: Point, b: Point) => number} */
  const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  if (!watching) {
    sky.onpointerdown = (event) => {
      const [nearest] = latest.ships.toSorted((a, b) => gap(a.at, place(event)) - gap(b.at, place(event)));
      if (!nearest || gap(nearest.at, place(event)) > 3) return;
      drawing = { ship: nearest.id, points: [nearest.at] };
      sky.setPointerCapture(event.pointerId);
    };
    sky.onpointermove = (event) => {
      const last = drawing?.points.at(-1);
      if (!drawing || !last || drawing.points.length >= 1999 || gap(last, place(event)) < 0.7) return;
      drawing.points.push(place(event));
      draft.setAttribute("points", drawing.points.join(" "));
    };
    sky.onpointerup = sky.onpointercancel = (event) => {
      if (drawing && drawing.points.length > 1 && event.type === "pointerup")
        drawn.push({ ...drawing, points: [...drawing.points, place(event)] });
      drawing = null;
    };
  }
  /**
   * For the keyboard: first a ship, then where it should go.
   * @type {(element: SVGElement, ship: number | null, where: () => Point | undefined) => SVGElement}
   */
  const target = (element, ship, where) => {
    if (watching) return element;
    element.setAttribute("tabindex", "0");
    element.onkeydown = ({ key }) => {
      if (key !== "Enter") return;
      const end = where();
      if (end && picked && picked !== ship) drawn.push({ ship: picked, points: [end] });
      picked = picked ? null : ship;
    };
    return element;
  };

  /** @param {NavigatorView["ships"][0]} ship */
  function sprite({ id, colour }) {
    const body = svg(
      "g",
      { class: "ship", role: "img", "aria-label": `${colour} ship ${id}` },
      svg("circle", { class: "shield", r: field.ship_radius + 0.35 }),
      svg("path", { d: "M1.5 0L.5 .55V-.55z", fill: COLOURS[colour] }),
      svg("circle", { r: field.ship_radius, fill: COLOURS[colour] }),
      letter(colour, 1.1),
      svg("circle", { class: "focus", r: field.ship_radius + 0.8 }),
    );
    sprites.set(id, ships.appendChild(target(body, id, () => latest.ships.find((each) => each.id === id)?.at)));
    return body;
  }
  /** @param {string} colour */
  function planet(colour) {
    const at = field.planets[Object.keys(COLOURS).indexOf(colour) % 3];
    const body = svg(
      "g",
      { transform: `translate(${at})`, role: "img", "aria-label": `${colour} planet` },
      svg("circle", { r: field.planet_radius, fill: COLOURS[colour] }),
      letter(colour, 2),
      svg("circle", { class: "focus", r: field.planet_radius + 0.4 }),
    );
    return target(body, null, () => at);
  }
  /** @param {NavigatorView} view */
  function show(view) {
    latest = view;
    if (planetsShown !== view.planets.join()) fill(planets, view.planets.map(planet));
    planetsShown = view.planets.join();
    for (const [id, body] of sprites) {
      if (!view.ships.some((ship) => ship.id === id)) {
        sprites.delete(id);
        body.remove();
      }
    }
    for (const ship of view.ships) {
      const body = sprites.get(ship.id) ?? sprite(ship);
      body.style.transform = `translate(${ship.at[0]}px, ${ship.at[1]}px)`;
      body.children[1].setAttribute(
        "transform",
        `rotate(${(Math.atan2(ship.heading[1], ship.heading[0]) * 180) / Math.PI})`,
      );
      body.classList.toggle("bare", !ship.shield);
      body.classList.toggle("picked", ship.id === picked);
    }
    fill(
      lines,
      view.ships.map((ship) =>
        svg("polyline", { points: [ship.at, ...ship.path].join(" "), stroke: COLOURS[ship.colour] }),
      ),
    );
    if (!drawing) draft.setAttribute("points", "");
    const practice = level === "practice";
    for (const [index, { at, points }] of (practice ? [] : view.points).entries()) {
      const pop = svg(
        "text",
        { class: "pop", x: at[0], y: at[1] + 1.6 * (index % 2), fill: points > 0 ? "#b6ffcf" : "#ffb3ab" },
        points > 0 ? `+${points}` : points,
      );
      setTimeout(() => pop.remove(), 1500);
      pops.append(pop);
    }
    fill(score, `${practice ? "Practice" : `Score ${view.score}`} · ${Math.ceil(seconds - view.time)} s left`);
    advice.hidden = !view.advice;
    if (advice.textContent !== view.advice) fill(advice, view.advice);
    if (view.mind) mind?.show(view.mind, view.time);
  }
  /** @param {number} ticks */
  function turn(ticks) {
    const message = { ticks, lines: drawn.splice(0, 64), noticed, advisor: advisor.checked };
    noticed = false;
    return message;
  }
  const bar = h(
    ".spread",
    score,
    h(".row", marked, !strict && h("label.choice", advisor, "Advisor"), !watching && notice),
  );
  return { element: h(watching ? ".watching" : "", { tabIndex: -1 }, bar, sky, advice, mind?.element), show, turn };
}
