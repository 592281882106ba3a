package match_test

import (
	"fmt"

	"github.com/farsight/farsight/selfplay/match"
)

func Example() {
	pairs := match.Pentanomial{559, 3841, 7174, 3978, 642}
	estimate := pairs.Elo()
	test := match.SPRT{Elo0: 0, Elo1: 3, Model: match.Normalised}
	fmt.Printf("%.2f ± %.2f Elo, LLR %.2f, %s\n", estimate.Elo, estimate.EloError, test.LLR(pairs), test.Verdict(pairs))
	// Output: 3.25 ± 2.36 Elo, LLR 2.98, H1
}

// Rate three players, of whom the first and the last have never met.
func ExampleRate() {
	threeQuarters := match.Pentanomial{0, 0, 10, 20, 10}
	ratings, err := match.Rate(3, []match.Meeting{
		{Pairing: match.Pairing{A: 0, B: 1}, Pairs: threeQuarters},
		{Pairing: match.Pairing{A: 1, B: 2}, Pairs: threeQuarters},
	})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.0f Elo\n", ratings.Over(0, 2).Elo)
	// Output: 382 Elo
}
