// An exercise on a board: the reader looks for the move before seeing why it is right.

import { Board } from "./board.js";
import { button, byId, field, html, onClick } from "./dom.js";
import { Hand } from "./hand.js";
import { onKeys, onTypedMove } from "./keys.js";
import { markMove, numbered } from "./moves.js";
import { Latest, ask, complain } from "./server.js";
import { isBlackToMove } from "./squares.js";

export class Puzzle {
  #board = new Board(byId("board"), false);
  #hand = new Hand(this.#board, (move) => this.#attempt(move));
  #request = new Latest();
  /** The place in the answer that is shown, or -1 while it is hidden. */
  #ply = -1;
  #exercise;
  #tell;

  /**
   * @param {Exercise} exercise
   * @param {(event: "missed" | "over") => void} tell hears of each miss or help, and of the answer being shown
   */
  constructor(exercise, tell = () => {}) {
    this.#exercise = exercise;
    this.#tell = tell;
    onTypedMove((move) => this.#attempt(move));
    onClick("hint", () => this.#hint());
    /** @param {number} by */
    const stepper = (by) => () => this.#ply >= 0 && this.#step(this.#ply + by);
    onKeys({ ArrowLeft: stepper(-1), ArrowRight: stepper(1) });
    this.set(exercise);
  }

  /** @param {Exercise} exercise */
  set(exercise) {
    const isBlacks = isBlackToMove(exercise.answer[0].fen);
    this.#request.stop();
    this.#exercise = exercise;
    if (this.#board.flipped !== isBlacks) this.#board.flip();
    byId("turn").textContent = `${isBlacks ? "Black" : "White"} to move`;
    byId("prompt").textContent = exercise.prompt;
    field("move").value = "";
    this.#say("", "", "");
    this.#reset();
  }

  /** Gives the answer away. */
  reveal() {
    this.#request.stop();
    this.#tell("missed");
    this.#finish("", `The answer is ${this.#exercise.answer[1].san}.`);
    this.#step(1);
  }

  #reset() {
    const { answer, task, blunder, legal } = this.#exercise;
    this.#ply = -1;
    byId("answer").hidden = true;
    field("hint").disabled = byId("typing").hidden = false;
    this.#board.show(answer[0], task === "better" ? [{ move: blunder, tone: "blunder", thin: true }] : []);
    this.#hand.allow(legal);
  }

  #hint() {
    const square = this.#exercise.answer[1].uci.slice(0, 2);
    this.#tell("missed");
    this.#reset();
    this.#board.mark("selected", [square]);
    this.#say("", "Hint:", `move the piece on ${square}.`);
  }

  /**
   * @param {string} tone
   * @param {string} verdict
   * @param {string} more
   */
  #say(tone, verdict, more) {
    byId("feedback").replaceChildren(html("b", { class: tone }, verdict), ` ${more}`);
  }

  /**
   * Reports whether the text was a move.
   * @param {string} move
   */
  async #attempt(move) {
    const { id, task, answer } = this.#exercise;
    const signal = this.#request.start();
    /** @type {Attempt | void} */
    const verdict = await ask("refutation", { id, task, move }, signal).catch(complain);
    if (signal.aborted) return true;
    if (verdict?.works) {
      this.#finish("good", verdict.same ? `${verdict.frame.san} is right.` : `${verdict.frame.san} works too; the referee has ${answer[1].san}.`);
      if (verdict.same) this.#step(1);
      else this.#board.show(verdict.frame);
      return true;
    }
    this.#reset();
    if (!verdict) return false;
    this.#tell("missed");
    this.#say("bad", `${verdict.frame.san} is not it.`, `${verdict.why} Try again.`);
    return true;
  }

  /**
   * @param {string} tone
   * @param {string} verdict
   */
  #finish(tone, verdict) {
    const { answer, reason } = this.#exercise;
    this.#ply = 0;
    this.#hand.allow([]);
    this.#say(tone, verdict, reason);
    byId("answer").replaceChildren(...answer.slice(1).map((frame, i) => button(() => this.#step(i + 1), numbered(frame, i))));
    byId("answer").hidden = false;
    field("hint").disabled = byId("typing").hidden = true;
    this.#tell("over");
  }

  /** @param {number} ply */
  #step(ply) {
    const { answer } = this.#exercise;
    this.#ply = Math.max(0, Math.min(ply, answer.length - 1));
    this.#board.show(answer[this.#ply]);
    markMove(byId("answer"), this.#ply);
  }
}
