// A line of play on a board, as analysis and play share it. The server judges every move.

import { Board } from "./board.js";
import { byId } from "./dom.js";
import { Hand } from "./hand.js";
import { onSteps, onTypedMove } from "./keys.js";
import { lineFields } from "./moves.js";
import { Latest, ask, complain } from "./server.js";

/**
 * @typedef {object} Owner
 * @property {string} route where to ask for a standing
 * @property {() => Fields} fields what goes with each request
 * @property {() => boolean} mayMove whether the reader may move now
 * @property {() => void} changed
 */

export class Session {
  #request = new Latest();
  #owner;
  /** The ply that was last asked for, which held-down keys count from. */
  #wanted;

  /**
   * @param {Standing} standing
   * @param {boolean} flipped
   * @param {Owner} owner
   */
  constructor(standing, flipped, owner) {
    this.standing = standing;
    this.#owner = owner;
    this.#wanted = standing.ply;
    this.board = new Board(byId("board"), flipped);
    this.hand = new Hand(this.board, (move) => this.play(move));
    onSteps(() => this.#wanted, () => this.last, (ply) => this.go(ply));
    onTypedMove((move) => (owner.mayMove() ? this.play(move) : Promise.reject(new Error("You cannot move now."))));
  }

  get last() {
    return this.standing.frames.length - 1;
  }

  /** The frames up to the one that is shown. */
  get played() {
    return this.standing.frames.slice(0, this.standing.ply + 1);
  }

  get frame() {
    return this.standing.frames[this.standing.ply];
  }

  /** @param {number} ply */
  go(ply) {
    this.#wanted = ply;
    return this.load({ ...lineFields(this.standing.frames), ply });
  }

  /** Plays a move in any notation, and reports whether it could. @param {string} move */
  play(move) {
    const { fen, moves } = lineFields(this.played);
    return this.load({ fen, moves: `${moves} ${move}` });
  }

  /**
   * Shows the line that the fields name, and reports whether it could.
   * @param {Fields} fields
   * @param {(error: unknown) => void} refuse is told why not
   */
  async load(fields, refuse = complain) {
    const signal = this.#request.start();
    this.hand.allow([]);
    try {
      this.standing = await ask(this.#owner.route, { ...this.#owner.fields(), ...fields }, signal);
    } catch (error) {
      if (signal.aborted) return false;
      this.show();
      refuse(error);
      return false;
    }
    byId("alert").hidden = true;
    this.show();
    return true;
  }

  show() {
    this.#wanted = this.standing.ply;
    this.hand.allow(this.#owner.mayMove() ? this.standing.legal : []);
    this.board.show(this.frame);
    this.#owner.changed();
  }
}
