// The player's words. To add a language, translate languages/en.js and list the file here.

import de from "./languages/de.js";
import en from "./languages/en.js";

/** @type {Record<string, typeof en>} */
export const LANGUAGES = { en, de };

/**
 * A language that this studio lacks gives English.
 * @type {(language?: string) => Words}
 */
export function wordsIn(language = "en") {
  const code = Object.hasOwn(LANGUAGES, language) ? language : "en";
  /** @type {(key: Word, values?: Record<string, string | number>) => string} */
  const say = (key, values = {}) => LANGUAGES[code][key].replace(/{(\w+)}/g, (_, name) => String(values[name]));
  /** @type {Words["towards"]} */
  const towards = (key, direction) => say(key, { way: say(/** @type {Word} */ (`way.${direction}`)) });
  return Object.assign(say, { code, towards });
}
