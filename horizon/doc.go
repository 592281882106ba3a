// Package horizon finds the blunders that a cut-off search makes, says why it
// makes them, and counts them.
//
// The subject is the player under study, and the [Referee] is a far deeper search. A [Judge]
// brings the two together on one position: [Judge.Verdict] says cheaply whether a move is a
// blunder, and [Judge.Examine] adds the depth that reveals it, its [Motif], its [Cause] and its cures.
//
// [Scan] collects the blunders of stored games, and [List] reads them back. [Rate] counts those
// of several subjects on a [Sample], and an [Experiment] does so over a [Sweep] and stores the
// result. [FileReview] grades the moves of whole games, as a player expects.
//
// Except in a review, a position is judged by itself, without the moves that led to it, and every
// search starts from a reset searcher. Under limits of nodes or depth, results therefore depend
// neither on their order nor on the number of threads.
//
// Scores in this package are for the side to move.
package horizon
