// How the board looks. A theme paints in cells, with y downwards. Every kind of cell differs in brightness or pattern.

const TURN = 2 * Math.PI;
/**
 * The same at every drawing, so that the grain does not flicker.
 * @type {(a: number, b: number) => number}
 */
const scatter = (a, b) => Math.abs(Math.sin(a * 127.1 + b * 311.7) * 43758.5) % 1;

/** @type {(pen: Pen, x: number, y: number, radius: number, colour: string | CanvasGradient) => void} */
export function disc(pen, x, y, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.fill();
}

/** @type {(pen: Pen, x: number, y: number, width: number, height: number, colour: string) => void} */
function box(pen, x, y, width, height, colour) {
  pen.fillStyle = colour;
  pen.fillRect(x, y, width, height);
}

const EDGE = 0.16;

/**
 * Red and white around a hole, which is otherwise as dark as a wall or as the page.
 * @type {(pen: Pen, x: number, y: number, neighbour: Neighbour, striped: boolean) => void}
 */
export function warningEdge(pen, x, y, neighbour, striped) {
  // White corners would merge with the floor, and make the hole look smaller than it is.
  const colours = striped ? ["#e01e1e", "#fff", "#fff", "#e01e1e"] : ["#ff5a4a"];
  const length = 1 / colours.length;
  for (const [part, colour] of colours.entries()) {
    for (const side of [-1, 1]) {
      const inset = side < 0 ? 0 : 1 - EDGE;
      if (neighbour(side, 0) !== "O") box(pen, x + inset, y + part * length, EDGE, length, colour);
      if (neighbour(0, side) !== "O") box(pen, x + part * length, y + inset, length, EDGE, colour);
    }
  }
}

/** @type {Theme} */
const wood = {
  name: "Wooden maze",
  colours: { ".": "#f0dcb0", "#": "#7a4a21", O: "#0b0806", G: "#ffffff" },
  ramp: { foot: "#2b7f8c", top: "#c9f3f0", outline: "#0c3940" },
  detail(pen, kind, x, y, neighbour) {
    if (kind === ".") {
      for (const line of [0, 1, 2]) box(pen, x, y + 0.95 * scatter(y, line), 1, 0.03, "#b98d4a26");
      if (neighbour(0, -1) === "#") box(pen, x, y, 1, 0.14, "#4a2a0c33");
      if (neighbour(-1, 0) === "#") box(pen, x, y, 0.09, 1, "#4a2a0c26");
    } else if (kind === "#") {
      box(pen, x, y + 0.2 + 0.6 * scatter(y, 5), 1, 0.04, "#0000001a");
      if (neighbour(0, -1) !== "#") box(pen, x, y, 1, 0.09, "#a8713c");
      if (neighbour(-1, 0) !== "#") box(pen, x, y, 0.07, 1, "#99642f");
      if (neighbour(0, 1) !== "#") box(pen, x, y + 0.9, 1, 0.1, "#4f2d10");
    } else if (kind === "G") {
      for (let square = 0; square < 16; square++) {
        const [across, down] = [square % 4, square >> 2];
        if ((across + down) % 2) box(pen, x + across / 4, y + down / 4, 0.25, 0.25, "#13753b");
      }
    }
  },
  ball(pen) {
    disc(pen, 0.18, 0.24, 1.05, "#0005");
    disc(pen, 0, 0, 1.12, "#fff");
    const shine = pen.createRadialGradient(-0.35, -0.4, 0.05, 0, 0, 1);
    shine.addColorStop(0, "#bcd9ff");
    shine.addColorStop(0.4, "#1551c4");
    shine.addColorStop(1, "#061f57");
    disc(pen, 0, 0, 1, shine);
  },
};

/** @type {Theme} */
const garden = {
  name: "Bee and flowers",
  colours: { ".": "#dff2b8", "#": "#1d5a2a", O: "#0a2a66", G: "#fff6d6" },
  ramp: { foot: "#a8621b", top: "#ffe9b0", outline: "#4a2a0c" },
  detail(pen, kind, x, y) {
    const [a, b] = [scatter(x, y), scatter(y, x + 7)];
    if (kind === ".") {
      for (const blade of [0, 0.07, 0.14])
        box(pen, x + 0.1 + 0.6 * a + blade, y + 0.1 + 0.6 * b - (blade === 0.07 ? 0.05 : 0), 0.03, 0.15, "#a9cf75");
    } else if (kind === "#") {
      for (const leaf of [0, 1, 2, 3]) {
        disc(
          pen,
          x + 0.27 + 0.46 * (leaf % 2),
          y + 0.27 + 0.46 * (leaf >> 1),
          0.18 + 0.08 * scatter(a, leaf),
          leaf % 3 ? "#27713a" : "#318345",
        );
      }
    } else if (kind === "O") {
      Object.assign(pen, { strokeStyle: "#8fc0ff", lineWidth: 0.05 });
      for (const [across, down] of [
        [0.25, 0.25],
        [0.5, 0.25],
        [0.5, 0.6],
        [0.75, 0.6],
      ]) {
        pen.beginPath();
        pen.arc(x + across, y + down, 0.13, 0.2, Math.PI - 0.2);
        pen.stroke();
      }
    } else {
      for (let petal = 0; petal < 6; petal++) {
        disc(
          pen,
          x + 0.5 + 0.27 * Math.cos((petal * TURN) / 6),
          y + 0.5 + 0.27 * Math.sin((petal * TURN) / 6),
          0.17,
          (x + y) % 2 ? "#d6246e" : "#8a3ffc",
        );
      }
      disc(pen, x + 0.5, y + 0.5, 0.17, "#ffc400");
    }
  },
  turns: true,
  ball(pen) {
    for (const side of [-1, 1]) {
      disc(pen, -0.2, side * 0.95, 0.6, "#222");
      disc(pen, -0.2, side * 0.95, 0.53, "#fff");
    }
    disc(pen, 0, 0, 1.08, "#111");
    disc(pen, 0, 0, 0.95, "#ffc800");
    pen.clip();
    for (const stripe of [-0.72, -0.12]) box(pen, stripe, -1, 0.3, 2, "#111");
    for (const side of [-1, 1]) disc(pen, 0.58, side * 0.3, 0.13, "#111");
  },
};

/** @type {Record<string, Theme>} */
export const THEMES = { wood, garden };
export const THEME_NAMES = Object.fromEntries(Object.entries(THEMES).map(([key, theme]) => [key, theme.name]));
export const chosenTheme = () => (localStorage.theme in THEMES ? localStorage.theme : "wood");
