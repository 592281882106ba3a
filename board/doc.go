// Package board holds the rules of chess: positions on bitboards, legal moves,
// FEN and SAN, hashing, the ways a game ends, and static exchange evaluation.
//
// The rules are those of Chess960 too, which differs only in castling.
//
// A [Position] is a plain value. Playing a move makes a new one, so there is
// nothing to undo. A [Game] adds the history that the repetition rule needs.
package board
