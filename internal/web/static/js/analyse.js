// The analysis board.

import { byId, field, html, onClick, onSubmit, pageData } from "./dom.js";
import { Engine } from "./engine.js";
import { FormulaBox } from "./formula.js";
import { onFlip, onKeys } from "./keys.js";
import { lineFields } from "./moves.js";
import { Notation } from "./notation.js";
import { showParts } from "./parts.js";
import { Review } from "./review.js";
import { checkpoint, link, messageOf, onReturn, remember } from "./server.js";
import { Session } from "./session.js";
import { isBlackToMove } from "./squares.js";

const data = /** @type {{standing: Standing, black: boolean}} */ (pageData());
const session = new Session(data.standing, data.black, { route: "study", fields, mayMove: () => true, changed });
const engine = new Engine(session, drawArrows);
const formula = new FormulaBox(session.board);
const review = new Review(session);
const notation = new Notation(byId("moves"), (moves, ply) => session.load({ moves, ply }));
/** Whether the reader has asked for a change that Back is to undo. */
let isUndoable = false;
let shownGame = "";

/** @returns {Study} */
function study() {
  return /** @type {Study} */ (session.standing.study);
}

/** @returns {Fields} */
function fields() {
  return { weights: field("weights").value, pgn: study().pgn };
}

function changed() {
  const { frames, ply, ending, groups } = session.standing;
  const { fen } = session.frame;
  const { pgn, plain, main } = study();
  const line = lineFields(frames);
  const weights = field("weights").value === "default" ? "" : field("weights").value;
  const isMain = line.moves === main.steps.map((step) => step.uci).join(" ");
  const game = plain ? { ...line, pgn: "" } : { fen: "", pgn, moves: isMain ? "" : line.moves };
  if (isUndoable && pgn !== shownGame) checkpoint();
  shownGame = pgn;
  remember({ ...game, game: "", ply: ply === session.last ? "" : ply, weights });
  byId("fen").textContent = fen;
  byId("pgn-fault").hidden = true;
  field("promote").disabled = isMain;
  field("delete").disabled = ply === 0;
  byId("ending").textContent = ending;
  byId("ending").hidden = !ending;
  byId("static").textContent = session.standing.static.text;
  byId("play").setAttribute("href", link("/play", { fen, weights, side: isBlackToMove(fen) ? "black" : "" }));
  byId("similar").setAttribute("href", link("/games", { fen }));
  byId("download").setAttribute("href", link("/pgn", plain ? line : { pgn }));
  showHeader(study());
  notation.show(study(), line.moves, ply);
  showParts(byId("terms"), groups);
  review.update();
  formula.count(fen);
  engine.think();
}

/** @param {Study} game */
function showHeader({ tags, result }) {
  byId("game").hidden = tags.length === 0;
  byId("tags").replaceChildren(...tags.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
  byId("result").hidden = !result;
  byId("result").replaceChildren(html("b", {}, result));
}

function drawArrows() {
  const kinds = [...byId("overlays").querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
  const marks = session.standing.marks.filter((mark) => kinds.includes(mark.kind));
  const arrows = marks.map((mark) => ({ move: mark.from + mark.to, tone: mark.kind, thin: true, ring: mark.ring }));
  session.board.point(engine.best ? [{ move: engine.best, tone: "best" }, ...arrows] : arrows);
  byId("marks").replaceChildren(...marks.map((mark) => html("li", { class: `key tone-${mark.kind}` }, mark.text)));
  if (marks.length === 0) byId("marks").append(html("li", { class: "muted" }, "None in this position."));
}

/**
 * Changes the game in a way that Back undoes, and reports whether it could.
 * @param {Fields} change
 * @param {(error: unknown) => void} [refuse]
 */
async function rewrite(change, refuse) {
  isUndoable = true;
  const isDone = await session.load(change, refuse);
  isUndoable = false;
  return isDone;
}

/** Puts the text of the box on the board. It stays in the box, with the reason beside it if it is refused. */
async function take() {
  /** @param {string} message */
  const note = (message) => Object.assign(byId("pgn-fault"), { textContent: message, hidden: false });
  // An empty field would be left out of the request, and the server is to say what belongs in it.
  const isTaken = await rewrite({ pgn: field("pgn").value || " " }, (error) => note(messageOf(error)));
  if (isTaken && document.activeElement === byId("pgn")) field("pgn").select();
  if (isTaken && study().more) note("The text has more than one game. This is the first.");
}

onFlip(() => {
  session.board.flip();
  byId("gauge").classList.toggle("flipped");
  remember({ side: session.board.flipped ? "black" : "" });
});
onKeys({ l: () => byId("engine").click(), b: () => engine.best && session.play(engine.best) });
onSubmit("paste", take);
byId("pgn").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  take();
});
// What has been loaded is selected, so that the next paste replaces it. What was refused is left to be mended.
byId("pgn").addEventListener("focus", () => byId("pgn-fault").hidden && field("pgn").select());
for (const edit of ["promote", "delete"]) {
  onClick(edit, () => rewrite({ ...lineFields(session.standing.frames), ply: session.standing.ply, edit }));
}
onReturn(({ pgn = "", fen = "", moves = "", ply = "" }) => session.load({ pgn, fen, moves, ply }));
byId("weights").addEventListener("change", () => session.go(session.standing.ply));
byId("overlays").addEventListener("change", drawArrows);
byId("gauge").classList.toggle("flipped", data.black);
session.show();
