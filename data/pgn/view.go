package pgn

import (
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
)

// A score such as "+0.31/12" is the mover's in most files, but White's in those of
// some GUIs and rating lists, and of some engines in any tournament. The two differ
// only on Black's moves. So each of Black's clear scores casts a vote, by whether
// its sign is that of the side that leads.

const (
	// The leads, in centipawns, whose sign two engines will agree on, and that
	// the result of the game will follow.
	clearLead, winningLead = 100, 400
	// materialLead is more than a gambit, and finalPlies is the end of a game.
	materialLead, finalPlies = 200, 12
	// enoughVotes settle the point of view, if they outnumber the votes against by
	// the factor overwhelming. To be sure that it goes against a dialect's custom
	// takes sureVotes: two engines may disagree for a while about who leads.
	enoughVotes, overwhelming, sureVotes = 6, 4, 100
	// maxSpeakers bounds what is remembered of a large file.
	maxSpeakers = 1 << 14
)

// votes count the signs that scores are White's, and that they are the mover's.
type votes struct{ white, mover int }

func (v *votes) add(other votes) { v.white, v.mover = v.white+other.white, v.mover+other.mover }

// view returns what the votes show, if they are clear.
func (v votes) view() (forWhite, clear bool) {
	forWhite = v.white >= enoughVotes+overwhelming*v.mover
	return forWhite, forWhite || v.mover >= enoughVotes+overwhelming*v.white
}

// cast adds the vote of a score of Black's, given the sign of White's lead or 0.
func (v *votes) cast(s *rawScore, lead int) {
	if lead == s.sign() {
		v.white++
	} else if lead != 0 {
		v.mover++
	}
}

func (s *rawScore) reaches(lead int) bool { return s.mate || s.size >= lead }

// isOpen reports whether a score's meaning depends on the point of view.
func (s *rawScore) isOpen(g *data.Game) bool {
	return s.dialect.view != alwaysWhite && moverAt(&g.Start, s.ply) == board.Black && s.reaches(1)
}

// poll takes a game's votes. White's scores show who leads; where White has none,
// the material and the result do.
func poll(g *data.Game, scores []rawScore) (v votes) {
	position, played := g.Start, 0
	for i := range scores {
		s := &scores[i]
		if !s.isOpen(g) || !s.reaches(clearLead) {
			continue
		}
		alone := true
		for _, other := range scores[max(i-1, 0):min(i+2, len(scores))] {
			if other.ply == s.ply-1 || other.ply == s.ply+1 {
				alone = false
				if other.reaches(clearLead) {
					v.cast(s, other.sign())
				}
			}
		}
		if alone {
			for ; played <= s.ply; played++ {
				position.PlayInto(g.Moves[played], &position)
			}
			v.cast(s, leader(g, &position, s))
		}
	}
	return v
}

// leader returns the sign of White's lead after a move, or 0 if it is in doubt.
func leader(g *data.Game, after *board.Position, s *rawScore) int {
	balance := 0
	for k := board.Pawn; k < board.King; k++ {
		balance += k.Value() * (after.Pieces(board.White, k).Count() - after.Pieces(board.Black, k).Count())
	}
	ahead := max(-1, min(1, balance/materialLead))
	winner := 0
	switch forfeited := g.Ending != data.Adjudication && terminations[g.Ending] != ""; {
	case forfeited || g.Result == board.Unfinished:
		if s.reaches(winningLead) {
			return ahead
		}
	case g.Result == board.WhiteWins:
		winner = 1
	case g.Result == board.BlackWins:
		winner = -1
	}
	if ahead == winner || s.reaches(winningLead) && s.ply >= len(g.Moves)-finalPlies {
		return winner
	}
	return 0
}

// A speaker is a player in an event, or all of its players.
type speaker struct {
	event, player string
	all           bool
	usuallyWhite  bool
}

// A ballot holds the votes that bear on one game.
type ballot struct {
	usuallyWhite  bool
	own, earlier  votes  // of the game, and of its event up to it
	player, event *votes // these grow as more games are read
}

// viewFinder keeps the votes of a file.
type viewFinder map[speaker]*votes

// enter counts a game's votes. It returns nil if the point of view does not matter.
func (f viewFinder) enter(g *data.Game, scores []rawScore) *ballot {
	first := slices.IndexFunc(scores, func(s rawScore) bool { return s.isOpen(g) })
	if first < 0 {
		return nil
	}
	if len(f) > maxSpeakers {
		clear(f)
	}
	b := &ballot{usuallyWhite: scores[first].dialect.view == usuallyWhite, own: poll(g, scores)}
	count := func(who speaker) *votes {
		who.event, who.usuallyWhite = tag(g, "Event"), b.usuallyWhite
		if f[who] == nil {
			f[who] = new(votes)
		}
		f[who].add(b.own)
		return f[who]
	}
	b.player, b.event = count(speaker{player: g.Black}), count(speaker{all: true})
	b.earlier = *b.event
	return b
}

func (b *ballot) followsCustom(v votes) bool {
	forWhite, clear := v.view()
	return clear && forWhite == b.usuallyWhite
}

// isSettled reports whether later games have nothing to add.
func (b *ballot) isSettled() bool {
	return b.followsCustom(b.own) || b.followsCustom(*b.player) || b.player.white+b.player.mover >= sureVotes
}

// decide returns the point of view, and whether the games show it.
func (b *ballot) decide() (forWhite, shown bool) {
	if b.followsCustom(b.own) {
		return b.usuallyWhite, true
	}
	for _, v := range [...]votes{*b.player, b.own, b.earlier, *b.event} {
		if forWhite, clear := v.view(); clear {
			return forWhite, true
		}
	}
	return b.usuallyWhite, false
}
