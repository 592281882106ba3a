// The analysis board.

import { byId, field, html, onSubmit, pageData } from "./dom.js";
import { Engine } from "./engine.js";
import { FormulaBox } from "./formula.js";
import { onFlip, onKeys } from "./keys.js";
import { lineFields } from "./moves.js";
import { Notation } from "./notation.js";
import { showParts } from "./parts.js";
import { Review } from "./review.js";
import { link, messageOf, remember } from "./server.js";
import { Session } from "./session.js";
import { isBlackToMove } from "./squares.js";

const data = /** @type {{standing: Standing, black: boolean}} */ (pageData());
const session = new Session(data.standing, data.black, { route: "study", fields, mayMove: () => true, changed });
const engine = new Engine(session, drawArrows);
const formula = new FormulaBox(session.board);
const review = new Review(session);
const notation = new Notation(byId("moves"), (moves, ply) => session.load({ moves, ply }));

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
  remember({ ...game, game: "", ply: ply === session.last ? "" : ply, weights });
  field("fen").value = fen;
  byId("fen-fault").hidden = byId("pgn-fault").hidden = true;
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
 * Puts the text of a field on the board. If it is refused, it stays, with the reason beside it.
 * @param {"fen" | "pgn"} id
 */
async function take(id) {
  const text = field(id).value;
  /** @param {string} message */
  const note = (message) => Object.assign(byId(`${id}-fault`), { textContent: message, hidden: false });
  // An empty field would be left out of the request, and the server is to say what belongs in it.
  const isTaken = await session.load(id === "fen" ? { pgn: "", fen: text } : { pgn: text || " " }, (error) => {
    field(id).value = text;
    note(messageOf(error));
  });
  if (isTaken && study().more) note("The text has more than one game. This is the first.");
}

onFlip(() => {
  session.board.flip();
  byId("gauge").classList.toggle("flipped");
  remember({ side: session.board.flipped ? "black" : "" });
});
onKeys({ l: () => byId("engine").click(), b: () => engine.best && session.play(engine.best) });
onSubmit("paste", () => take("pgn"));
byId("fen").addEventListener("change", () => take("fen"));
byId("fen").addEventListener("focus", () => byId("fen-fault").hidden && field("fen").select());
byId("weights").addEventListener("change", () => session.go(session.standing.ply));
byId("overlays").addEventListener("change", drawArrows);
byId("gauge").classList.toggle("flipped", data.black);
session.show();
