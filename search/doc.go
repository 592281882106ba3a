// Package search chooses moves: iterative deepening over an alpha-beta search
// with quiescence. Every technique in it can be turned off; see [Techniques].
// Its numbers can be set; see [Parameters].
package search
