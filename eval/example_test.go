package eval_test

import (
	"fmt"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// Set a weight by its term's name, and score a position for White.
func Example() {
	w := eval.Material()
	w.Term("bishop_pair")[0] = eval.Weight{MG: 24, EG: 48}

	p, _ := board.ParseFEN("r3k3/8/8/8/8/8/8/2B1KB2 b - -")
	score := eval.NewEvaluator(w).Evaluate(&p)
	fmt.Println(score.ForWhite(p.Turn()), "at phase", eval.Phase(&p), "of", eval.MaxPhase)
	// Output: +1.44 at phase 4 of 24
}

func ExampleExplain() {
	p, _ := board.ParseFEN("4k3/8/8/8/8/8/P7/R3K3 b - -")
	explanation := eval.Explain(eval.Material(), &p)
	fmt.Println(explanation.Score, explanation.Parts[0].Term, explanation.Parts[0].Centipawns)
	// Output: +6.00 material 600
}

func ExampleEvaluator() {
	p, _ := board.ParseFEN("4k3/8/8/8/8/8/P7/R3K3 b - -")
	fmt.Println(eval.NewEvaluator(eval.Material()).Evaluate(&p), "for", p.Turn())
	// Output: -6.00 for Black
}
