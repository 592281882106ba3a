// A finding: as a puzzle, or explained.

import { showCurve } from "./curve.js";
import { Board } from "./board.js";
import { button, byId, pageData } from "./dom.js";
import { onFlip, onSteps } from "./keys.js";
import { markMove, numbered, parting } from "./moves.js";
import { Puzzle } from "./puzzle.js";
import { remember } from "./server.js";

const data = /** @type {FindingData} */ (pageData());

/** Shows the expected or the better line and the real one side by side, and steps through both at once. Returns a way to mark a move at the start. */
function showLines() {
  const last = Math.max(data.left.frames.length, data.real.frames.length) - 1;
  const surprise = parting(data.real.frames, data.left.frames);
  let current = Math.min(data.ply, last);
  const sides = Object.entries({ expected: data.left, real: data.real }).map(([name, { frames, score }]) => {
    const list = byId(`${name}-moves`);
    list.append(...frames.slice(1).map((frame, i) => button(() => go(i + 1), numbered(frame, i))));
    byId(`${name}-score`).textContent = score.text;
    return { frames, list, board: new Board(byId(`${name}-board`), data.black), tone: name === "real" ? "pin" : "next" };
  });
  if (surprise > 1) sides[1].list.children[surprise - 1]?.classList.add("parting");
  const [blunder, better] = [data.real, data.better].map((line) => line.frames[1].uci);
  /** The move that the subject prefers at the depth of the slider. */
  let preferred = blunder;

  /** @param {number} ply */
  function go(ply) {
    current = ply;
    for (const { frames, list, board, tone } of sides) {
      const at = Math.min(ply, frames.length - 1);
      const arrows = frames.slice(at + 1, at + 3).map((frame, i) => ({ move: frame.uci, tone: at + i > 0 ? tone : frame.uci === blunder ? "blunder" : "best", thin: at > 0 && i > 0 }));
      if (at === 0 && frames === data.real.frames) arrows.push({ move: better, tone: "best", thin: true });
      else if (at === 0 && preferred !== frames[1].uci) arrows.push({ move: preferred, tone: preferred === blunder ? "blunder" : "preferred", thin: true });
      board.show(frames[at], arrows);
      markMove(list, at);
    }
    remember({ ply: ply || "" });
  }

  onSteps(() => current, () => last, go);
  onFlip(() => sides.forEach((side) => side.board.flip()));
  go(current);
  return (/** @type {string} */ move) => {
    preferred = move;
    go(current);
  };
}

if (document.getElementById("puzzle")) {
  new Puzzle(/** @type {Exercise} */ (pageData()));
} else {
  const prefer = showLines();
  if (data.curve.length > 0) showCurve(data, prefer);
}
