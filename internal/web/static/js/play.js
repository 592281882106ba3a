// A game against the machine, or between two people.

import { byId, field, onClick, pageData } from "./dom.js";
import { onFlip } from "./keys.js";
import { lineFields, listMoves, markMove } from "./moves.js";
import { Latest, ask, complain, link, remember } from "./server.js";
import { Session } from "./session.js";
import { isBlackToMove } from "./squares.js";

/** @type {Record<string, string>} */
const ENDS = { "white-resigns": "Black wins by resignation", "black-resigns": "White wins by resignation", agreed: "Draw by agreement" };

const data = /** @type {PlayData} */ (pageData());
const isTwoPeople = data.opponent === "person";
const machine = data.opponent === "random" ? "random" : `${data.opponent}, ${data.weightsName}`;
const [white, black] = isTwoPeople ? ["White", "Black"] : data.black ? [machine, "You"] : ["You", machine];
const session = new Session(data.standing, data.black, { route: "position", fields: () => ({ weights: data.weights }), mayMove, changed });
const thinking = new Latest();
/** How the players ended the game, as a key of ENDS, or "". */
let end = data.end;
/** The depth that the machine reached, by the position that it moved from. @type {Map<string, number>} */
const depths = new Map();

/** @param {Frame} frame */
function isPersonsTurn(frame) {
  return isTwoPeople || isBlackToMove(frame.fen) === data.black;
}

/** @returns {boolean} whether the newest position is shown, and the game goes on */
function isLive() {
  return session.standing.ply === session.last && !session.standing.ending && !end;
}

/** @returns {boolean} */
function mayMove() {
  return isLive() && isPersonsTurn(session.frame);
}

/** Returns the last ply at which a person moved, or -1. */
function lastChoice() {
  return session.standing.frames.slice(0, -1).findLastIndex(isPersonsTurn);
}

function status() {
  if (session.standing.ply < session.last) return "Looking back";
  if (!isLive()) return session.standing.ending || ENDS[end];
  if (!mayMove()) return "Thinking…";
  const turn = isTwoPeople ? `${isBlackToMove(session.frame.fen) ? "Black" : "White"} to move` : "Your move";
  return session.frame.check ? `Check. ${turn}` : turn;
}

function changed() {
  const line = lineFields(session.standing.frames);
  remember({ ...line, end, ply: "" });
  byId("status").textContent = status();
  listMoves(byId("moves"), session.standing.frames, (ply) => session.go(ply));
  markMove(byId("moves"), session.standing.ply);
  showDepth();
  byId("analyse").setAttribute("href", link("/analyse", { ...line, weights: data.weights, side: data.black ? "black" : "" }));
  byId("download").setAttribute("href", link("/pgn", { ...line, white, black, end }));
  field("undo").disabled = lastChoice() < 0 && !end;
  field("resign").disabled = field("draw").disabled = !isLive();
  answer();
}

/** Tells how deep the machine searched for its last move, which is less than was asked if its time ran out. */
function showDepth() {
  const last = session.played.slice(0, -1).findLast((frame) => !isPersonsTurn(frame));
  const depth = depths.get(last?.fen ?? "");
  byId("reached").hidden = depth === undefined || data.opponent === "random";
  byId("reached").textContent = `Its last move reached depth ${depth}${Number(depth) < data.depth ? `, short of ${data.depth}` : ""}.`;
}

/** Asks for the machine's move, if it is due. */
async function answer() {
  const signal = thinking.start();
  byId("retry").hidden = true;
  if (!isLive() || mayMove()) return;
  byId("status").textContent = status();
  const { opponent, depth, quiescence, weights } = data;
  try {
    /** @type {{move: string, depth: number}} */
    const reply = await ask("move", { ...lineFields(session.played), opponent, depth, quiescence, weights }, signal);
    depths.set(session.frame.fen, reply.depth);
    await session.play(reply.move);
  } catch (error) {
    complain(error);
    if (signal.aborted) return;
    byId("status").textContent = "No move came";
    byId("retry").hidden = false;
  }
}

/** @param {string} how */
function settle(how) {
  end = how;
  session.show();
}

onClick("undo", () => {
  thinking.stop();
  if (end) settle("");
  else session.load(lineFields(session.standing.frames.slice(0, lastChoice() + 1)));
});
onClick("resign", () => settle((isTwoPeople ? isBlackToMove(session.frame.fen) : data.black) ? "black-resigns" : "white-resigns"));
onClick("draw", () => settle("agreed"));
onClick("retry", answer);
onFlip(() => session.board.flip());
addEventListener("pageshow", (event) => event.persisted && answer());
byId("draw").hidden = !isTwoPeople;
byId("white").textContent = white;
byId("black").textContent = black;
session.show();
