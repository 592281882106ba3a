package eval

const (
	white = iota + 1
	black
)

var (
	tempo       = 101 // 99
	pair        = Score{102, 103}
	open  int16 = 104
)

var passed = [1][3]int{
	{ //the first rank, 98
		105, 106, 107,
	},
}

var terms = Terms{shield: 108, storm: []float64{1.09, 1.1, 1.11}}

func (e *Eval) pawns(side int) *Score {
	mg, eg := 112, 113
	for i := 0; i < 8; i++ {
		if n := e.count(i); n > 2 {
			mg -= 114
		}
	}
	*e.total += e.moves * 115
	e.add(116, 117)
	return &Score{mg, eg}
}
