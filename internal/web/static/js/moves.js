// Lists of moves. Frame 0 is the start, and has no move.

import { button, html } from "./dom.js";

/** @param {{number: string}} frame */
export function isBlacks(frame) {
  return frame.number.endsWith("...");
}

/**
 * Writes a move, with its number if it is White's or the first.
 * @param {{number: string, san: string}} frame
 * @param {number} index among the moves that are written
 */
export function numbered(frame, index = 0) {
  return index === 0 || !isBlacks(frame) ? `${frame.number} ${frame.san}` : frame.san;
}

/** @param {Frame[]} frames */
export function lineText(frames) {
  return frames.slice(1).map(numbered).join(" ");
}

/** Returns the fields that name a line of play. @param {Frame[]} frames */
export function lineFields(frames) {
  const isUsual = frames[0].fen === "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
  return { fen: isUsual ? "" : frames[0].fen, moves: frames.slice(1).map((frame) => frame.uci).join(" ") };
}

/**
 * Returns the first ply at which two lines differ, or else the length of the first.
 * @param {Frame[]} line
 * @param {Frame[]} other
 */
export function parting(line, other) {
  const ply = line.findIndex((frame, i) => frame.fen !== other[i]?.fen);
  return ply < 0 ? line.length : ply;
}

/**
 * Fills a list with a row for each move number, and returns a button for each move.
 * @param {HTMLElement} list
 * @param {Frame[]} frames
 * @param {(ply: number) => void} go
 */
export function listMoves(list, frames, go) {
  list.replaceChildren();
  return frames.slice(1).map((frame, i) => {
    if (i === 0 || !isBlacks(frame)) list.append(html("i", {}, String(parseInt(frame.number))));
    if (i === 0 && isBlacks(frame)) list.append(html("span", {}, "…"));
    const move = list.appendChild(button(() => go(i + 1), frame.san));
    move.tabIndex = -1; // the arrow keys reach it
    return move;
  });
}

/**
 * Marks the move that led to a ply, and brings it into view within its list.
 * @param {HTMLElement} list
 * @param {number} ply
 */
export function markMove(list, ply) {
  const moves = list.querySelectorAll("button");
  moves.forEach((move, i) => (move.ariaCurrent = i + 1 === ply ? "step" : null));
  list.scrollTop = ply > 0 && moves[ply - 1] ? moves[ply - 1].offsetTop - list.clientHeight / 2 : 0;
}
