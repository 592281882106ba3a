// The review of the game on the analysis board: each side's accuracy and graded moves.

import { button, byId, html, onClick } from "./dom.js";
import { Latest, ask, messageOf } from "./server.js";

/**
 * @typedef {{ply: number, san: string, mark: string, loss: number, motif: string}} Graded
 * @typedef {{moves: number, accuracy: number | null, grades: Record<string, number>, marks: Graded[]}} Side
 * @typedef {{pgn: string, white: Side, black: Side}} Reviewed
 */

/** The plural of each grade, which is its key, with its singular. */
const GRADES = { blunders: "blunder", mistakes: "mistake", inaccuracies: "inaccuracy" };

/** @param {Study} game */
const movesOf = (game) => game.main.steps.map((step) => step.uci).join(" ");

export class Review {
  #request = new Latest();
  #session;
  /** The text that is under review, if any is. */
  #asked = "";
  /** The start and the main line that the list of graded moves is about. */
  #listed = "";

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.#session = session;
    onClick("review", () => this.#run());
    addEventListener("pagehide", () => this.#asked && this.#end(""));
  }

  get #game() {
    return /** @type {Study} */ (this.#session.standing.study);
  }

  get #line() {
    return `${this.#session.standing.frames[0].fen} ${movesOf(this.#game)}`;
  }

  /** Drops whatever was about another game. An answer to an older text would undo the reader's moves. */
  update() {
    if (this.#listed !== this.#line) byId("reviewed").replaceChildren();
    if (this.#asked !== this.#game.pgn) this.#end(this.#asked ? "The game has changed, so the review stopped." : "");
  }

  /** @param {string} fault */
  #end(fault) {
    this.#request.stop();
    this.#asked = "";
    Object.assign(byId("review"), { textContent: "Review the main line", disabled: this.#game.main.steps.length === 0 });
    Object.assign(byId("review-fault"), { textContent: fault, hidden: !fault });
  }

  async #run() {
    this.#end("");
    const signal = this.#request.start();
    this.#asked = this.#game.pgn;
    Object.assign(byId("review"), { textContent: "Reviewing…", disabled: true });
    try {
      this.#show(await ask("review", { pgn: this.#asked }, signal));
    } catch (error) {
      if (!signal.aborted) this.#end(messageOf(error));
    }
  }

  /** Puts the annotated game on the board, at its first graded move. @param {Reviewed} reviewed */
  async #show({ pgn, white, black }) {
    this.#end("");
    const first = Math.min(...[...white.marks, ...black.marks].map(({ ply }) => ply + 1), this.#game.main.steps.length);
    if (!(await this.#session.load({ pgn, ply: first }))) return;
    this.#listed = this.#line;
    byId("reviewed").replaceChildren(this.#side("White", white), this.#side("Black", black));
  }

  /**
   * @param {string} colour
   * @param {Side} side
   */
  #side(colour, { moves, accuracy, grades, marks }) {
    const rows = marks.map(({ ply, san, mark, motif, loss }) => {
      const move = button(() => this.#session.load({ moves: movesOf(this.#game), ply: ply + 1 }), `${this.#game.main.steps[ply].number} ${san}${mark}`);
      move.classList.toggle("doubt", mark !== "??");
      return html("li", {}, move, " ", ...(motif ? [html("span", { class: "tag kind" }, motif), " "] : []), html("small", {}, `loses ${loss.toFixed(2)}`));
    });
    const counts = Object.entries(GRADES).map(([many, one]) => `${grades[many]} ${grades[many] === 1 ? one : many}`).join(", ");
    const judged = accuracy === null ? "has no move to judge" : `${accuracy.toFixed(0)}% accuracy in ${moves} ${moves === 1 ? "move" : "moves"}`;
    return html("div", {},
      html("p", { title: "Forced moves are not judged" }, html("b", {}, colour), ` ${judged}`),
      html("p", { class: "muted", title: "At Lichess's thresholds" }, counts), html("ul", {}, ...rows));
  }
}
