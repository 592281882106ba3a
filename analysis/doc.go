// Package analysis tries an engine on positions: a search, an explained evaluation, perft,
// the benchmark, EPD test suites, and a [Check] for bugs.
package analysis
