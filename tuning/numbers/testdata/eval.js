const TEMPO = 101, PATTERN = /[0-9]{99}/;
const values = { p: 102, 'n': 103 };
const passed = new Int16Array([104, 105, 106]);
const cache = new Int32Array(4096);

/** @param {number} side */
Board.prototype.pawns = function (side) {
  let score = 0
  if (this.doubled(side)) score -= 107
  score += (this.moves * 1.08) | 0
  return score
}

/** @type {(moves: number) => number} */
const mobility = (moves) => moves * 109;

class Eval {
  /** @param {Board} board */
  king(board) {
    return board.open ? -110 : 111;
  }
}
