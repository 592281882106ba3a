// The keyboard, and the buttons that step through a line.

import { byId, field, onClick, onSubmit } from "./dom.js";
import { complain } from "./server.js";

/** Binds keys, except while they mean something to a field. @param {Record<string, () => void>} actions */
export function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const target = event.target;
    const isTyping = target instanceof Element && target.matches("input:not([type=checkbox]), textarea, select");
    const isIdleMoveBox = target instanceof HTMLInputElement && target.id === "move" && !target.value && event.key.startsWith("Arrow");
    if ((isTyping && !isIdleMoveBox) || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}

/**
 * Binds the four step buttons and their keys.
 * @param {() => number} current
 * @param {() => number} last
 * @param {(step: number) => void} go
 */
export function onSteps(current, last, go) {
  /** @param {number} by */
  const stepper = (by) => () => {
    const step = Math.max(0, Math.min(current() + by, last()));
    if (step !== current()) go(step);
  };
  const [first, back, forward, end] = [-Infinity, -1, 1, Infinity].map(stepper);
  for (const [id, action] of Object.entries({ first, back, forward, last: end })) onClick(id, action);
  onKeys({ Home: first, ArrowLeft: back, ArrowRight: forward, End: end });
}

/** @param {() => void} flip */
export function onFlip(flip) {
  onClick("flip", flip);
  onKeys({ f: flip });
}

/**
 * Binds the box for typing moves. A move that is refused stays there, selected.
 * @param {(move: string) => Promise<boolean>} play reports whether it took the move
 */
export function onTypedMove(play) {
  onSubmit("typing", async () => {
    const box = field("move");
    const typed = box.value;
    // Only the gap after a number stays, since "23 0-0" would be lost without it.
    const move = typed.replaceAll(/(?<!^\s*\d+)[\s,]+/g, "");
    box.value = "";
    if (!move || (await play(move).catch(complain)) || box.value) return;
    box.value = typed;
    box.select();
  });
  onKeys({ m: () => byId("move").focus() });
}
