package spsa_test

import (
	"context"
	"fmt"
	"log"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning/spsa"
)

func ExampleDraft() {
	who, err := player.Parse("default,futility_base=120")
	if err != nil {
		log.Fatal(err)
	}
	parameters, err := spsa.Draft(context.Background(), who, "futility_base", "factor.all")
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range parameters { // for Config.Parameters
		fmt.Println(p)
	}
	// Output:
	// futility_base, int, 120, -100, 500, 15, 0.002
	// factor.all, int, 100, 50, 150, 5, 0.002
}
