// The engine's score and lines beside the analysis board.

import { setGauge } from "./board.js";
import { byId, field, html, onClick } from "./dom.js";
import { lineFields, lineText } from "./moves.js";
import { Latest, analysis, messageOf } from "./server.js";

const MOST_LINES = 3;
const DEEPER_SECONDS = 30;
/** The engine waits this long, so that stepping through a game starts no search. */
const SETTLE_MILLISECONDS = 120;
/** @type {Record<string, number>} */
const POINTS = { "1-0": 1, "1/2-1/2": 0.5, "0-1": 0 };

export class Engine {
  /** The best move in the position that is shown, once known. */
  best = "";
  #search = new Latest();
  /** These stay while the lines change, or a click that spans two depths would be lost. */
  #buttons = Array.from({ length: MOST_LINES }, (_, i) => this.#lineButton(i));
  #fault = html("p", { class: "bad", role: "alert" });
  /** The first move of each line. @type {string[]} */
  #moves = [];
  #session;
  #changed;

  /**
   * @param {import("./session.js").Session} session
   * @param {() => void} changed is told of each new best move
   */
  constructor(session, changed) {
    this.#session = session;
    this.#changed = changed;
    byId("lines").append(...this.#buttons, this.#fault);
    onClick("deeper", () => this.think(DEEPER_SECONDS));
    onClick("again", () => this.think());
    byId("engine").addEventListener("change", () => this.think());
    document.addEventListener("visibilitychange", () => byId("deeper").hidden && this.think());
  }

  /** Returns a button that plays the move which it showed when it was pressed. @param {number} line */
  #lineButton(line) {
    let pressed = "";
    const element = html("button", { type: "button", hidden: "" });
    element.addEventListener("pointerdown", () => (pressed = this.#moves[line]));
    element.addEventListener("click", (event) => this.#session.play(event.detail > 0 ? pressed : this.#moves[line]));
    return element;
  }

  /** Stops any search, and starts one if it is wanted. @param {number | ""} seconds */
  async think(seconds = "") {
    const signal = this.#search.start();
    const { result, ending, static: still } = this.#session.standing;
    const isOn = field("engine").checked;
    byId("lines").hidden = !isOn;
    byId("deeper").hidden = byId("again").hidden = true;
    if (ending) this.#show({ text: result, share: POINTS[result] }, "");
    else if (isOn) this.#show({ text: "…" }, "");
    else this.#show(still, "Static score");
    if (ending || !isOn || document.hidden) return;
    await new Promise((resolve) => setTimeout(resolve, SETTLE_MILLISECONDS));
    try {
      await this.#follow(analysis({ ...lineFields(this.#session.played), weights: field("weights").value, seconds }, signal));
      if (!signal.aborted) byId("deeper").hidden = false;
    } catch (error) {
      if (signal.aborted) return;
      this.#show({ text: "–", share: 0.5 }, "No analysis");
      this.#fault.textContent = messageOf(error);
      byId("again").hidden = false;
    }
  }

  /** Shows the lines of each depth together. @param {AsyncGenerator<EngineLine>} stream */
  async #follow(stream) {
    let lines = [];
    for await (const line of stream) {
      if (lines.push(line) < line.lines) continue;
      this.#show(lines[0].score, `Depth ${line.depth}\n${line.nodes.toLocaleString("en", { notation: "compact" })} nodes`, lines);
      lines = [];
    }
  }

  /**
   * @param {{text: string, share?: number}} score
   * @param {string} caption
   * @param {EngineLine[]} lines
   */
  #show({ text, share }, caption, lines = []) {
    byId("score").textContent = text;
    byId("depth").textContent = caption;
    if (share !== undefined) setGauge(byId("gauge"), share);
    this.#fault.textContent = "";
    this.#buttons.forEach((element, i) => {
      element.hidden = !lines[i];
      element.replaceChildren(...(lines[i] ? [html("span", {}, html("b", {}, lines[i].score.text), lineText(lines[i].frames))] : []));
    });
    this.#moves = lines.map(({ frames }) => frames[1].uci);
    this.best = this.#moves[0] ?? "";
    this.#changed();
  }
}
