// How the game sounds and moves on this screen. The browser remembers it.

export const preferences = {
  get muted() {
    return localStorage.muted === "true";
  },
  set muted(value) {
    localStorage.muted = value;
  },

  get calmBySystem() {
    return matchMedia("(prefers-reduced-motion)").matches;
  },
  /** Whether only the ball and the gauges may move. */
  get calm() {
    return localStorage.calm === "true" || this.calmBySystem;
  },
  set calm(value) {
    localStorage.calm = value;
  },
};

/** The classes of a dialog that the player sees. */
export const screenKind = () => (preferences.calm ? ".game.calm" : ".game");
