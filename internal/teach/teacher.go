package teach

import "github.com/farsight/farsight/data"

// A Teacher applies a method to the games of one fit. Pass each game to Study or
// Relabel before its positions go into the set, and call Teach after the last.
type Teacher struct {
	Method Method
	// K is that of the fit.
	K        float64
	suspects []suspect
}

// Study is Relabel, and also keeps the game's likely blunders for [Teacher.Teach]
// if the method learns from them.
func (t *Teacher) Study(g *data.Game, group int64) {
	if t.Method == Ranking {
		t.note(g, group) // first, as it needs the searches' own scores
	}
	t.Relabel(g)
}

// Relabel changes the game's scores into the method's labels.
func (t *Teacher) Relabel(g *data.Game) {
	if t.Method.Rescores() {
		rescore(g, t.K)
	}
}
