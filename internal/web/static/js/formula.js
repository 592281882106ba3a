// The formula box of the analysis board: what a formula counts, and on which squares.

import { byId, field, html } from "./dom.js";
import { Latest, ask, messageOf, remember } from "./server.js";

/** @typedef {{counts: number[], squares: string[][]}} Sight for White and for Black */

const SIDES = ["White", "Black"];
const TYPING_MILLISECONDS = 200;

export class FormulaBox {
  #board;
  #fen = "";
  #latest = new Latest();
  #timer = 0;

  /** @param {import("./board.js").Board} board */
  constructor(board) {
    this.#board = board;
    field("formula").value = new URLSearchParams(location.search).get("formula") ?? "";
    byId("formula").addEventListener("input", () => {
      remember({ formula: field("formula").value });
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.count(this.#fen), TYPING_MILLISECONDS);
    });
  }

  /** Applies what is typed to a position. @param {string} fen */
  async count(fen) {
    this.#fen = fen;
    const [formula, signal] = [field("formula").value, this.#latest.start()];
    try {
      this.#show(formula.trim() ? await ask("formula", { fen, formula }, signal) : undefined, "");
    } catch (error) {
      if (!signal.aborted) this.#show(undefined, messageOf(error));
    }
  }

  /**
   * @param {Sight | undefined} sight
   * @param {string} fault
   */
  #show(sight, fault) {
    Object.assign(byId("formula-fault"), { textContent: fault, hidden: !fault });
    byId("formula-counts").replaceChildren();
    SIDES.forEach((side, i) => {
      const [name, squares] = [`counted-${side.toLowerCase()}`, sight?.squares[i] ?? []];
      this.#board.mark(name, squares);
      const where = squares.length > 0 ? `: ${squares.join(" ")}` : "";
      if (sight) byId("formula-counts").append(html("li", { class: `key ${name}` }, `${side} ${sight.counts[i]}${where}`));
    });
  }
}
