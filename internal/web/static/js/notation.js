// A game with its comments and variations, as a list of moves.

import { button, html } from "./dom.js";
import { isBlacks, numbered } from "./moves.js";

/** The glyphs that have a sign, with the class of those that fault a move. @type {Record<number, string[]>} */
const GLYPHS = {
  1: ["!"], 2: ["?", "doubt"], 3: ["!!"], 4: ["??", "bad"], 5: ["!?"], 6: ["?!", "doubt"], 7: [" □"], 10: [" ="], 13: [" ∞"],
  14: [" ⩲"], 15: [" ⩱"], 16: [" ±"], 17: [" ∓"], 18: [" +−"], 19: [" −+"], 146: [" N"],
};

/**
 * A line as it is drawn. Its path has the moves from the start of the game to its end, and its own begin at first.
 * @typedef {{path: string[], first: number, buttons: HTMLElement[], parent?: Drawn}} Drawn
 */

/** Returns a comment without the commands for programs, such as [%clk 0:05:00]. @param {string | undefined} text */
function prose(text = "") {
  const words = text.replaceAll(/\[%[^\]]*\]/g, "").trim();
  return words ? [html("span", { class: "comment" }, words)] : [];
}

export class Notation {
  /** @type {Drawn[]} */
  #lines = [];
  #shown = "";
  #list;
  #go;

  /**
   * @param {HTMLElement} list
   * @param {(moves: string, ply: number) => void} go
   */
  constructor(list, go) {
    this.#list = list;
    this.#go = go;
  }

  /**
   * @param {Study} study
   * @param {string} moves those of the line that is followed
   * @param {number} ply
   */
  show(study, moves, ply) {
    if (study.pgn !== this.#shown) this.#drawMain(study.main);
    this.#shown = study.pgn;
    let line = this.#lines.find(({ path }) => path.join(" ") === moves);
    while (line && ply <= line.first) line = line.parent;
    const current = line?.buttons[ply - line.first - 1];
    for (const move of this.#list.querySelectorAll("button")) move.ariaCurrent = move === current ? "step" : null;
    this.#list.scrollTop = current ? current.offsetTop - this.#list.clientHeight / 3 : 0; // which leaves room for its notes
  }

  /**
   * @param {Line} line
   * @param {number} first
   * @param {Drawn} [parent]
   */
  #begin(line, first, parent) {
    const path = [...(parent?.path.slice(0, first) ?? []), ...line.steps.map((step) => step.uci)];
    this.#lines.push({ path, first, buttons: [], parent });
    return this.#lines[this.#lines.length - 1];
  }

  /**
   * @param {Drawn} drawn
   * @param {Step} step
   * @param {string} text
   */
  #move(drawn, step, text) {
    const ply = drawn.first + drawn.buttons.length + 1;
    const glyphs = (step.glyphs ?? []).map((glyph) => GLYPHS[glyph] ?? [""]);
    const move = button(() => this.#go(drawn.path.join(" "), ply), text + glyphs.map(([sign]) => sign).join(""));
    move.className = glyphs.map(([, tone]) => tone ?? "").join(" ");
    move.tabIndex = drawn.parent && drawn.buttons.length === 0 ? 0 : -1; // the arrow keys reach the rest
    drawn.buttons.push(move);
    return move;
  }

  /**
   * Returns what follows the move that was drawn last.
   * @param {Drawn} drawn
   * @param {Step} step
   * @returns {HTMLElement[]}
   */
  #notes(drawn, step) {
    const first = drawn.first + drawn.buttons.length - 1;
    return [...prose(step.comment), ...(step.variations ?? []).map((line) => this.#variation(line, this.#begin(line, first, drawn)))];
  }

  /**
   * @param {Line} line
   * @param {Drawn} drawn
   */
  #variation(line, drawn) {
    const element = html("div", { class: "variation" }, ...prose(line.comment));
    let run = 0;
    for (const step of line.steps) {
      const move = this.#move(drawn, step, numbered(step, run));
      const notes = this.#notes(drawn, step);
      run = notes.length > 0 ? 0 : run + 1;
      element.append(move, ...notes);
    }
    return element;
  }

  /** Gives each move number a row, which notes interrupt. @param {Line} line */
  #drawMain(line) {
    this.#lines = [];
    const drawn = this.#begin(line, 0);
    /** @param {HTMLElement[]} notes */
    const interrupt = (notes) => notes.length > 0 && this.#list.appendChild(html("div", { class: "notes" }, ...notes));
    this.#list.replaceChildren();
    interrupt(prose(line.comment));
    let isRowOpen = false;
    for (const step of line.steps) {
      if (!isRowOpen) this.#list.append(html("i", {}, String(parseInt(step.number))), ...(isBlacks(step) ? [html("span", {}, "…")] : []));
      this.#list.append(this.#move(drawn, step, step.san));
      isRowOpen = !interrupt(this.#notes(drawn, step)) && !isBlacks(step);
    }
  }
}
