// Package pgn reads and writes games in Portable Game Notation.
//
// The [Reader] streams files of any size as people, servers and tournament
// runners save them. It keeps the tags, the main line and engine scores, and
// passes over other comments, glyphs and variations. A game that it cannot read
// is reported as a [GameError], and reading goes on with the next.
//
// [Write] gives standard PGN from which the Reader gets the same game back.
// [WriteAnnotated] adds comments, glyphs and variations, and a [Text] adds them to a game as its file has it.
package pgn

// A game beyond one of these limits is skipped. Lines and files have no limit.
const (
	maxText    = 2 << 20 // bytes in a comment, or in all the tags of a game
	maxTags    = 1000
	maxNesting = 10_000 // variations within each other
	maxPlies   = 20_000 // the rules end any game sooner
)
