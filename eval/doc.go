// Package eval scores chess positions as a sum of named, weighted terms.
//
// One table, in terms.go, declares every built-in term, and [Weights.With] adds terms
// that are written as formulas. The same code serves the search
// ([Evaluator.Evaluate]), the tuner ([Evaluator.Trace]) and the reader
// ([Explain]). For White, with each weight a middlegame and an endgame value:
//
//	mg    = Σ count·weight + danger(White)²/256 − danger(Black)²/256
//	eg    = Σ count·weight + danger(White)/16 − danger(Black)/16
//	scale = 1 + Σ count·weight/128, between 0 and 2, for the side that eg favours
//	score = (mg·phase + eg·scale·(24 − phase)) / 24
//
// A side's danger is the weighted sum of its [Danger] terms, cut off at zero.
package eval
