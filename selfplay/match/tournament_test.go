package match

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

// toyTournament is a round robin of two greedy toys, one that is not, and one that crashes.
func toyTournament(t *testing.T, games, threads int) (*Tournament, *[]Game) {
	first, _ := toyMatch(t, toy{greedy: true}, toy{}, games)
	second, _ := toyMatch(t, toy{greedy: true}, toy{err: uci.ErrDied}, games)
	second.A.Name, second.B.Name = "c", "d"
	var played []Game
	return &Tournament{
		Players: []player.Player{first.A, first.B, second.A, second.B}, Pairings: []Pairing{{0, 1}, {1, 2}, {2, 3}, {0, 2}, {1, 3}, {0, 3}},
		Games: games, Opening: first.Opening, Rules: first.Rules, Threads: threads, AllowFaults: true,
		OnGame: func(game Game) error {
			game.Stats.Time = [2]time.Duration{}
			played = append(played, game)
			return nil
		},
	}, &played
}

func mustPlay(t *testing.T, tournament *Tournament) {
	t.Helper()
	if err := tournament.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func TestEachPairingPlaysTheMatchThatItWouldAlone(t *testing.T) {
	for _, test := range []*SPRT{nil, {Elo0: 0, Elo1: 200}} {
		tournament, played := toyTournament(t, 39, 3)
		tournament.SPRT = test
		mustPlay(t, tournament)
		games := 0
		for i, p := range tournament.Pairings {
			want, err := Run(t.Context(), Config{
				A: tournament.Players[p.A], B: tournament.Players[p.B], Games: 40, Rules: tournament.Rules, SPRT: test, Threads: 1, AllowFaults: true,
				Opening: func(ctx context.Context, pair int) (openings.Opening, error) {
					return tournament.Opening(ctx, pair*len(tournament.Pairings)+i)
				},
			})
			got := tournament.Result(i)
			got.A.Time, got.B.Time, want.A.Time, want.B.Time = 0, 0, 0, 0
			games += want.Games()
			if err != nil || got != want {
				t.Errorf("%v under %v: got %+v, want %+v, %v", p, test, got, want, err)
			}
		}
		if len(*played) != games || (games == tournament.Length()) != (test == nil) {
			t.Errorf("under %v: %d games were passed on and %d count, of %d", test, len(*played), games, tournament.Length())
		}
	}
}

func TestATournamentPlaysOnlyWhatItLacks(t *testing.T) {
	whole, all := toyTournament(t, 6, 1)
	mustPlay(t, whole)

	resumed, played := toyTournament(t, 6, 2)
	var lacking []Game
	for i, game := range slices.Backward(*all) {
		if i%5 < 3 { // whole pairs, first games and second games
			lacking = slices.Insert(lacking, 0, game)
		} else if !resumed.Count(game) || resumed.Count(game) {
			t.Fatalf("game %d must count once", i)
		}
	}
	if resumed.Count(Game{Index: len(*all)}) || resumed.Count(Game{Index: -1}) {
		t.Error("a game outside the tournament counts")
	}
	mustPlay(t, resumed)
	if !reflect.DeepEqual(*played, lacking) {
		t.Errorf("played %d games, want just the %d that it lacked", len(*played), len(lacking))
	}
	for i := range whole.Pairings {
		if got, want := resumed.Result(i), whole.Result(i); got.Pentanomial != want.Pentanomial || got.B.Crashes != want.B.Crashes {
			t.Errorf("pairing %d: got %+v, want %+v", i, got, want)
		}
	}
}

func TestAMissingPlayerIsFoundBeforeAnyGame(t *testing.T) {
	tournament, played := toyTournament(t, 2, 1)
	tournament.Players[3].New = func(context.Context) (search.Searcher, error) { return nil, uci.ErrMissing }
	if err := tournament.Run(t.Context()); !errors.Is(err, uci.ErrMissing) || !strings.Contains(err.Error(), "player 4") || len(*played) > 0 {
		t.Errorf("got %v after %d games", err, len(*played))
	}
	tournament.Pairings = []Pairing{{0, 4}}
	if err := tournament.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "among 4 players") {
		t.Errorf("got %v", err)
	}
}

func TestPlayersKeepRunningBetweenPairs(t *testing.T) {
	first, started := toyMatch(t, toy{greedy: true}, toy{}, 10)
	third := first.A
	third.Name = "c"
	mustPlay(t, &Tournament{
		Players: []player.Player{first.A, first.B, third}, Pairings: Neighbours(3, 3), Games: 10, Opening: first.Opening, Rules: first.Rules, Threads: 1,
	})
	if started.Load() != 3 {
		t.Errorf("three players were started %d times", started.Load())
	}
}
