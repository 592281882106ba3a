// "Find the refutation": the reader answers the blunder before seeing why it is one.

import { Board } from "./board.js";
import { byId, html, onClick } from "./dom.js";
import { Hand } from "./hand.js";
import { onTypedMove } from "./keys.js";
import { lineText } from "./moves.js";
import { ask, complain } from "./server.js";

/** @param {FindingData} data */
export function setPuzzle(data) {
  const [, blunder, answer] = data.real.frames;
  const board = new Board(byId("board"), !data.black);
  const hand = new Hand(board, attempt);

  function reset() {
    board.show(blunder);
    hand.allow(data.replies);
  }

  /**
   * @param {string} tone
   * @param {string} verdict
   * @param {string} more
   */
  function say(tone, verdict, more) {
    byId("feedback").replaceChildren(html("b", { class: tone }, verdict), ` ${more}`);
  }

  /** @param {string} move */
  async function attempt(move) {
    try {
      /** @type {{frame: Frame, same: boolean, works: boolean}} */
      const { frame, same, works } = await ask("refutation", { id: data.id, move });
      if (works) {
        hand.allow([]);
        board.show(frame);
        say("good", same ? `${frame.san} is right.` : `${frame.san} works too.`, answer ? `The referee gives ${lineText(data.real.frames.slice(1))}.` : "");
        return true;
      }
      say("bad", `${frame.san} is not it.`, "Try again.");
    } catch (error) {
      complain(error);
    }
    reset();
    return false;
  }

  onTypedMove(attempt);
  onClick("hint", () => {
    reset();
    board.mark("selected", [answer.uci.slice(0, 2)]);
    say("", "Hint:", `move the piece on ${answer.uci.slice(0, 2)}.`);
  });
  byId("hint").hidden = !answer;
  if (data.replies.length === 0) say("", "The game is over.", "The blunder was to end it.");
  reset();
}
