// Requests and sockets to the studio's server.

import { onAbort } from "./lifetime.js";

export const GONE = "The studio is not running. Start it again, and use the page that it opens. Saved runs are safe.";

/** The server's answer to a request that it could not carry out. Its message is fit to show. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Gives the answer's JSON. Throws a Refusal, or a plain Error if the server does not answer.
 * @type {(method: string, path: string, body?: unknown, more?: RequestInit) => Promise<any>}
 */
export async function call(method, path, body, more) {
  const asItIs = body === undefined || body instanceof Blob;
  const options = asItIs ? { body } : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(`/api/${path}`, { method, ...options, ...more }).catch(() => {
    throw new Error(GONE);
  });
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  throw new Refusal(answer?.detail ?? "Something went wrong in the studio. Saved runs are safe.", response.status);
}

/** @type {<Path extends string>(path: Path) => Promise<AnswerTo<Path>>} */
export const get = (path) => call("GET", path);
/** @type {(path: string, body?: unknown) => Promise<any>} */
export const post = (path, body) => call("POST", path, body);
/** @type {(path: string, body: unknown) => Promise<any>} */
export const put = (path, body) => call("PUT", path, body);
/** @param {string} path */
export const remove = (path) => call("DELETE", path);

/**
 * Refuses a large upload, which the server would only cut off.
 * @param {File} file
 */
export function checkSize(file) {
  if (file.size > 200e6) throw new Error("This is too large: the limit is 200 MB.");
}

/**
 * Opens a game's socket and sends `opening`. Each message goes to the listener that its `type` names.
 * Gives a function that sends text, and says whether the socket was open for it.
 * @param {string} path
 * @param {object} opening
 * @param {GameListeners} listeners
 * @param {AbortSignal} signal
 * @returns {(text: string) => boolean}
 */
export function openGameSocket(path, opening, listeners, signal) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/${path}`);
  let finished = false;
  socket.onopen = () => socket.send(JSON.stringify(opening));
  socket.onmessage = ({ data }) => {
    const news = JSON.parse(data);
    finished = news.type === "ended" || news.type === "refused";
    listeners[/** @type {Exclude<keyof GameListeners, "cutOff">} */ (news.type)](news);
  };
  socket.onclose = ({ code }) => finished || signal.aborted || listeners.cutOff(code);
  onAbort(signal, () => socket.close());
  return (text) => {
    const open = socket.readyState === WebSocket.OPEN;
    if (open) socket.send(text);
    return open;
  };
}
