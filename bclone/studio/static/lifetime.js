// How a page cleans up. The router gives each page an AbortSignal, and aborts it when the page is replaced; a dialog
// gets one from `whileOpen`. Whatever would outlive its elements takes that signal: a listener on the window, a timer,
// an animation, a poll or a socket.

/**
 * Calls `cleanUp` when the signal is aborted, or now if it already is.
 * @param {AbortSignal} signal
 * @param {() => unknown} cleanUp
 */
export function onAbort(signal, cleanUp) {
  if (signal.aborted) cleanUp();
  else signal.addEventListener("abort", cleanUp);
}

/**
 * The controller for a part that may end sooner than its whole.
 * @param {AbortSignal} whole
 */
export function partOf(whole) {
  const part = new AbortController();
  if (whole.aborted) part.abort();
  whole.addEventListener("abort", () => part.abort(), { signal: part.signal });
  return part;
}

/**
 * A signal that is aborted when the dialog closes.
 * @param {HTMLDialogElement} dialog
 */
export function whileOpen(dialog) {
  const open = new AbortController();
  dialog.addEventListener("close", () => open.abort());
  return open.signal;
}

/**
 * Calls `draw` for every frame. Frames stop while the tab is hidden.
 * @param {AbortSignal} signal
 * @param {(now: number) => unknown} draw
 */
export function everyFrame(signal, draw) {
  requestAnimationFrame(function frame(now) {
    if (signal.aborted) return;
    draw(now);
    requestAnimationFrame(frame);
  });
}

/**
 * A timer that calls `action` once. Starting it again puts that off.
 * @param {AbortSignal} signal
 * @param {number} ms
 * @param {() => unknown} action
 */
export function timer(signal, ms, action) {
  let id = 0;
  const cancel = () => clearTimeout(id);
  function start() {
    cancel();
    if (!signal.aborted) id = setTimeout(action, ms);
  }
  onAbort(signal, cancel);
  return { start, cancel };
}
