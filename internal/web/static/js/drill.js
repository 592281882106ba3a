// A set of exercises, in which those that were missed come back.

import { byId, html, onClick, pageData } from "./dom.js";
import { forget, readProgress, record, stateOf } from "./progress.js";
import { Puzzle } from "./puzzle.js";

/** How many others come before a missed one returns. */
const GAP = 3;

const exercises = /** @type {Exercise[]} */ (pageData());
const puzzle = new Puzzle(exercises[0], hear);
/** The exercise on the board, and those that wait. */
let queue = dueNow();
let isClean = true;

function dueNow() {
  const progress = readProgress();
  return ["missed", "due", "new"].flatMap((state) => exercises.filter(({ key }) => stateOf(progress[key]) === state));
}

/** @param {"missed" | "over"} event */
function hear(event) {
  if (event === "missed") isClean = false;
  record(queue[0].key, isClean);
  if (event === "over") {
    showButtons(true);
    byId("next").focus({ preventScroll: true });
  }
  showProgress();
}

/** @param {boolean} isOver */
function showButtons(isOver) {
  byId("reveal").hidden = isOver;
  byId("next").hidden = byId("solution").hidden = !isOver;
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
  isClean = true;
  byId("done").hidden = queue.length > 0;
  byId("exercise").hidden = byId("board").inert = queue.length === 0;
  showProgress();
  if (queue.length === 0) return;
  byId("solution").setAttribute("href", `/horizon/${queue[0].id}`);
  showButtons(false);
  puzzle.set(queue[0]);
}

onClick("next", () => begin(isClean ? queue.slice(1) : queue.slice(1).toSpliced(GAP, 0, queue[0])));
onClick("reveal", () => puzzle.reveal());
onClick("again", () => begin(exercises));
onClick("forget", () => {
  forget(exercises.map(({ key }) => key));
  begin(exercises);
});
begin(queue);
