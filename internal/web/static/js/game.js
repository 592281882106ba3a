// Replaying a stored game.

import { Board, setGauge } from "./board.js";
import { byId, html, pageData, svg } from "./dom.js";
import { Graph } from "./graph.js";
import { onFlip, onSteps } from "./keys.js";
import { listMoves, markMove, numbered } from "./moves.js";
import { link, remember } from "./server.js";

/** @type {Record<string, string>} */
const TONES = { "??": "bad", "?!": "doubt" };

const data = /** @type {GameData} */ (pageData());
const { frames, scores, glyphs, notes } = data;
const last = frames.length - 1;
const board = new Board(byId("board"), data.black);
const graph = new Graph(byId("graph"), { last, left: 0, right: 0 }, drawScores, go);
let current = data.ply;

/** Returns White's share at a ply, by the latest score. @param {number} ply */
function shareAt(ply) {
  return scores.findLast((score, i) => score && i <= ply)?.share ?? 0.5;
}

/** @param {import("./graph.js").Plane} plane */
function drawScores({ x, width, height }) {
  /** @param {number} ply */
  const y = (ply) => height * (0.96 - 0.92 * shareAt(ply));
  return [
    svg("rect", { class: "ground", width, height }),
    svg("polygon", { class: "area", points: `0,${height} ${frames.map((_, ply) => `${x(ply)},${y(ply)}`).join(" ")} ${width},${height}` }),
    svg("line", { class: "level", x2: width, y1: height / 2, y2: height / 2 }),
    ...Object.entries(glyphs).map(([ply, glyph]) => svg("circle", { class: TONES[glyph], cx: x(Number(ply)), cy: y(Number(ply)), r: 4.5 })),
  ];
}

/** @param {number} ply */
function go(ply) {
  const [frame, note] = [frames[ply], notes[ply]];
  const side = board.flipped ? "black" : "";
  current = ply;
  board.show(frame, note ? [{ move: frame.uci, tone: "blunder" }, { move: note.better, tone: "best" }] : []);
  markMove(byId("moves"), ply);
  graph.point(ply);
  setGauge(byId("gauge"), shareAt(ply));
  byId("gauge").classList.toggle("flipped", board.flipped);
  byId("score").textContent = scores[ply]?.text ?? "";
  if (note) byId("note").replaceChildren(`${note.text} `, html("a", { href: `/horizon/${note.finding}` }, "See why"));
  else byId("note").textContent = ply > 0 ? `After ${numbered(frame)}` : "Step through with ← and →";
  byId("analyse").setAttribute("href", link("/analyse", { game: data.id, ply, side }));
  byId("similar").setAttribute("href", link("/games", { fen: frame.fen }));
  remember({ ply: ply || "", side });
}

listMoves(byId("moves"), frames, go).forEach((move, i) => {
  const glyph = glyphs[i + 1];
  if (glyph) {
    move.textContent += glyph;
    move.classList.add(TONES[glyph]);
  }
  move.append(html("small", {}, scores[i + 1]?.text ?? ""));
});
byId("graph").hidden = byId("gauge").hidden = !scores.some(Boolean);
byId("legend").hidden = Object.keys(glyphs).length === 0;
onSteps(() => current, () => last, go);
onFlip(() => {
  board.flip();
  go(current);
});
go(current);
