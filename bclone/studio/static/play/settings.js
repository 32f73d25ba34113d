// The therapist's choices of how the game meets the player.

import { put } from "../api.js";
import { choices, chosenIn, complain, h } from "../dom.js";
import { refresh } from "../router.js";
import { LANGUAGES, wordsIn } from "./language.js";
import { preferences } from "./preferences.js";
import { chosenTheme, THEME_NAMES } from "./themes.js";

const LANGUAGE_NAMES = Object.fromEntries(Object.entries(LANGUAGES).map(([code, words]) => [code, words.language]));

/** @type {(legend: string, name: string, options: Record<string, string>, chosen: string, change: (value: string) => unknown, disabled?: boolean) => Content} */
function setting(legend, name, options, chosen, change, disabled) {
  const group = choices(legend, name, options, chosen, disabled);
  group.onchange = async () => {
    await change(chosenIn(group));
    refresh();
  };
  for (const input of group.querySelectorAll("input")) input.id = `${name}-${input.value}`;
  return group;
}

/** @param {VisitAnswer} visit */
function languageSetting({ player }) {
  /** @param {string} language */
  const change = (language) =>
    put(`players/${player.id}/language`, { language }).catch((error) => complain(error.message));
  return setting("The player's language", "language", LANGUAGE_NAMES, wordsIn(player.language).code, change);
}

/** @type {(visit: VisitAnswer, actions?: Content) => Content} */
export function screenCard(visit, actions) {
  const { muted, calm, calmBySystem } = preferences;
  return h(
    "section.card",
    h("h2", "The player's screen"),
    h(
      ".row.wide",
      languageSetting(visit),
      setting("Look", "theme", THEME_NAMES, chosenTheme(), (theme) => (localStorage.theme = theme)),
      setting(
        "Sound",
        "sound",
        { on: "On", off: "Off" },
        muted ? "off" : "on",
        (value) => (preferences.muted = value === "off"),
      ),
      setting(
        "Motion",
        "motion",
        { full: "Full", calm: "Reduced" },
        calm ? "calm" : "full",
        (value) => (preferences.calm = value === "calm"),
        calmBySystem,
      ),
    ),
    h(
      "p.aside",
      "The language is kept for this player, and the rest for this browser.",
      calmBySystem && " This device's own settings ask for reduced motion.",
    ),
    actions && h(".actions", actions),
  );
}
