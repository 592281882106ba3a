// Package tuning fits evaluation weights to labelled positions.
//
// A score predicts the points 1 / (1 + exp(-K * centipawns / 400)). A fit
// minimises the mean squared error of that prediction against a label, which
// blends the game's result with a search's score.
//
// Fill a [Set] with positions and games to fit Farsight's own
// evaluation. To fit another engine's terms, describe them in a [Model] and
// fill a [ModelSet] with their counts, or read both from a trace with
// [TraceReader]. Either kind of set can be fitted many times, and the same data
// in the same order gives the same weights on any number of threads.
package tuning
