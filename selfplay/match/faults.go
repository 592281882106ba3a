package match

import (
	"fmt"
	"io"
	"math"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
)

// Faults counts the games that a player ended other than at the board.
type Faults struct {
	Crashes      int `json:"crashes"`
	Stalls       int `json:"stalls"`
	IllegalMoves int `json:"illegal_moves"`
	TimeForfeits int `json:"time_forfeits"`
}

func (f Faults) total() int { return f.Crashes + f.Stalls + f.IllegalMoves + f.TimeForfeits }

func (f Faults) plus(g Faults) Faults {
	return Faults{f.Crashes + g.Crashes, f.Stalls + g.Stalls, f.IllegalMoves + g.IllegalMoves, f.TimeForfeits + g.TimeForfeits}
}

// count takes in an ending, if it is a fault.
func (f *Faults) count(ending board.Ending) {
	switch ending {
	case data.Crash:
		f.Crashes++
	case data.Stall:
		f.Stalls++
	case data.IllegalMove:
		f.IllegalMoves++
	case data.TimeForfeit:
		f.TimeForfeits++
	}
}

func (f Faults) text() string {
	return fmt.Sprintf("crashes %d, stalls %d, illegal moves %d, time forfeits %d", f.Crashes, f.Stalls, f.IllegalMoves, f.TimeForfeits)
}

// printFor writes a line about the player with a name, if it has any faults.
func (f Faults) printFor(w io.Writer, name string) {
	if f.total() > 0 {
		fmt.Fprintf(w, "Faults  %s: %s\n", name, f.text())
	}
}

// Faulty returns the side whose fault ended the game: 0 for A, 1 for B, or -1 for neither.
func (g *Game) Faulty() int {
	var faults Faults
	faults.count(g.Ending)
	if faults.total() == 0 {
		return -1
	}
	for side := range 2 {
		color := g.colorOf(side)
		isToMove := (int(g.Start.Turn())+len(g.Moves))%2 == int(color)
		if g.Result == board.WinFor(color.Other()) || g.Result == board.Draw && isToMove {
			return side
		}
	}
	return -1
}

// FaultError says that a match had too many faults for its games to show who plays better.
type FaultError struct {
	// Player names the side with more of them.
	Player string
	Faults Faults
	Games  int
	// Cause is that of the player's last fault. It is nil if that was in an earlier part of the match.
	Cause error
}

func (e *FaultError) Error() string {
	text := fmt.Sprintf("no verdict, since too many games were broken: in %d games, %s had %s", e.Games, e.Player, e.Faults.text())
	if e.Cause != nil {
		text += fmt.Sprintf("; the last cause: %v", e.Cause)
	}
	return text
}

func (e *FaultError) Unwrap() error { return e.Cause }

// graceGames is how long a match under way is taken to be at least, so that it survives an early fault or two.
const graceGames = 25

// isBroken reports whether the faults could move the score of so many games by more than about
// half its standard error. That allows 2 faults in 25 games, 10 in 400 and 22 in 2,000.
func (r Result) isBroken(games int) bool {
	return float64(r.A.total()+r.B.total()) > math.Sqrt(float64(games))/2
}
