// A set of exercises, in which those that were missed come back.

import { byId, field, html, onClick, pageData } from "./dom.js";
import { forget, isSpoilt, readProgress, record, spoil, stateOf } from "./progress.js";
import { Puzzle } from "./puzzle.js";

/** How many others come before a missed one returns. */
const GAP = 3;

const exercises = /** @type {Exercise[]} */ (pageData());
const puzzle = new Puzzle(exercises[0], hear);
/** The exercise on the board, and those that wait. */
let queue = dueNow();

function dueNow() {
  const progress = readProgress();
  return ["missed", "due", "new"].flatMap((state) => exercises.filter(({ key }) => stateOf(progress[key]) === state));
}

/** @param {"missed" | "over"} event */
function hear(event) {
  const { key } = queue[0];
  if (event === "missed") spoil(key, true);
  record(key, !isSpoilt(key));
  if (event === "over") {
    showButtons(true);
    byId("next").focus({ preventScroll: true });
  }
  showProgress();
}

/** @param {boolean} isOver */
function showButtons(isOver) {
  field("reveal").disabled = isOver;
  field("next").disabled = field("solution").disabled = !isOver;
}

function showProgress() {
  const progress = readProgress();
  const states = exercises.map(({ key }) => stateOf(progress[key]));
  /** @param {string} state */
  const count = (state) => states.filter((own) => own === state).length;
  byId("marks").replaceChildren(...states.map((state, i) => html("i", { class: exercises[i] === queue[0] ? `${state} current` : state })));
  byId("tally").textContent = `${count("solved")} of ${exercises.length} solved, ${count("missed")} missed`;
  const soonest = Math.min(...exercises.map(({ key }) => progress[key]?.due ?? Date.now()));
  byId("return").textContent = `The first comes back on ${new Date(soonest).toLocaleDateString("en", { dateStyle: "long" })}.`;
}

/** @param {Exercise[]} waiting */
function begin(waiting) {
  queue = waiting;
  byId("done").hidden = queue.length > 0;
  byId("exercise").hidden = byId("task").hidden = byId("board").inert = queue.length === 0;
  showProgress();
  if (queue.length === 0) return;
  showButtons(false);
  puzzle.set(queue[0]);
  byId("task").scrollIntoView({ block: "nearest" });
}

/** Goes on, and lets an exercise that was missed come back for a fresh try. */
function next() {
  const [done, ...rest] = queue;
  const waiting = isSpoilt(done.key) ? rest.toSpliced(GAP, 0, done) : rest;
  spoil(done.key, false);
  begin(waiting);
}

// After the last exercise, other buttons come to lie under the second half of a double click.
addEventListener("click", (event) => {
  if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest(".work :is(button, a)")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });
onClick("next", next);
onClick("solution", () => location.assign(`/horizon/${queue[0].id}`));
onClick("reveal", () => puzzle.reveal());
onClick("again", () => begin(exercises));
onClick("forget", () => {
  if (!confirm(`Forget what you have solved and missed among these ${exercises.length} exercises, and when each is due? This cannot be undone.`)) return;
  forget(exercises.map(({ key }) => key));
  begin(exercises);
});
begin(queue);
