// The engine's score and lines beside the analysis board.

import { setGauge } from "./board.js";
import { button, byId, field, html, onClick } from "./dom.js";
import { lineFields, lineText } from "./moves.js";
import { Latest, analysis, messageOf } from "./server.js";

const DEEPER_SECONDS = 30;
/** The engine waits this long, so that stepping through a game starts no search. */
const SETTLE_MILLISECONDS = 120;
/** @type {Record<string, number>} */
const POINTS = { "1-0": 1, "1/2-1/2": 0.5, "0-1": 0 };

export class Engine {
  /** The best move in the position that is shown, once known. */
  best = "";
  #search = new Latest();
  #session;
  #changed;

  /**
   * @param {import("./session.js").Session} session
   * @param {() => void} changed is told of each new best move
   */
  constructor(session, changed) {
    this.#session = session;
    this.#changed = changed;
    onClick("deeper", () => this.think(DEEPER_SECONDS));
    onClick("again", () => this.think());
    byId("engine").addEventListener("change", () => this.think());
    document.addEventListener("visibilitychange", () => byId("deeper").hidden && this.think());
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
      byId("lines").append(html("p", { class: "bad", role: "alert" }, messageOf(error)));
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
    byId("lines").replaceChildren(...lines.map(({ score, frames }) =>
      button(() => this.#session.play(frames[1].uci), html("b", {}, score.text), lineText(frames))));
    this.best = lines[0]?.frames[1].uci ?? "";
    this.#changed();
  }
}
