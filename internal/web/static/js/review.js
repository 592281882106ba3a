// The review of the game on the analysis board: its blunders, by side.

import { button, byId, html, onClick } from "./dom.js";
import { Latest, ask, messageOf } from "./server.js";

/**
 * @typedef {{ply: number, san: string, loss: number, motif: string}} Blunder
 * @typedef {{moves: number, findings: Blunder[]}} Side
 * @typedef {{pgn: string, white: Side, black: Side}} Reviewed
 */

/** @param {Study} game */
const movesOf = (game) => game.main.steps.map((step) => step.uci).join(" ");

export class Review {
  #request = new Latest();
  #session;
  /** The text that is under review, if any is. */
  #asked = "";
  /** The start and the main line that the list of blunders is about. */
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
    Object.assign(byId("review"), { textContent: "Review the game", disabled: this.#game.main.steps.length === 0 });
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

  /** Puts the annotated game on the board, at its first blunder. @param {Reviewed} reviewed */
  async #show({ pgn, white, black }) {
    this.#end("");
    const first = Math.min(...[...white.findings, ...black.findings].map(({ ply }) => ply + 1), this.#game.main.steps.length);
    if (!(await this.#session.load({ pgn, ply: first }))) return;
    this.#listed = this.#line;
    byId("reviewed").replaceChildren(this.#side("White", white), this.#side("Black", black));
  }

  /**
   * @param {string} colour
   * @param {Side} side
   */
  #side(colour, { moves, findings }) {
    const rows = findings.map(({ ply, san, motif, loss }) => html("li", {},
      button(() => this.#session.load({ moves: movesOf(this.#game), ply: ply + 1 }), `${this.#game.main.steps[ply].number} ${san}??`), " ",
      html("span", { class: "tag kind" }, motif), " ", html("small", {}, `loses ${loss.toFixed(2)}`)));
    const count = `${findings.length} ${findings.length === 1 ? "blunder" : "blunders"} in ${moves} ${moves === 1 ? "move" : "moves"}`;
    return html("div", {}, html("p", { title: "Forced moves are not judged" }, html("b", {}, colour), ` ${count}`), html("ul", {}, ...rows));
  }
}
