package web

import (
	"net/url"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/testkit"
)

func TestNothingPastedIsDropped(t *testing.T) {
	const epd, fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - -", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 9"
	for _, c := range []struct{ text, start, movetext string }{
		{fen, fen, "*"},
		{"\ufeff" + fen + "\r\n", fen, "*"},
		{`"` + fen + `"`, fen, "*"},
		{strings.ReplaceAll(fen, " ", "\u00a0"), fen, "*"},
		{fen + " 9. Kd2 h6", fen, "9. Kd2 h6 *"},
		{fen + "\r\n\r\n9.Kd2 h6 (9...g6) {so}", fen, "9. Kd2 h6 {so} (9... g6) *"},
		{fen + " Kd2!? h6", fen, "9. Kd2 $5 h6 *"},
		{epd + " 1. Kd2", epd + " 0 1", "1. Kd2 *"},
		{"position fen " + fen + " moves e1d2 h7h6", fen, "9. Kd2 h6 *"},
		{"position startpos moves e2e4", board.StartFEN, "1. e4 *"},
		{"startpos", board.StartFEN, "*"},
		{epd + ` bm Ra8#; fmvn 9;`, fen, "{bm Ra8#; fmvn 9;} *"},
		{fen + "\nWhite mates", fen, "{White mates} *"},
		{`[FEN "` + fen + `"]`, fen, "*"},
		{"1. e4 e5 1/2-1/2 {Agreed}", board.StartFEN, "1. e4 e5 {Agreed} 1/2-1/2"},
		{"1. e4 e5 1-0\nBlack did not come back", board.StartFEN, "1. e4 e5 {Black did not come back} 1-0"},
	} {
		f := &form{Values: url.Values{"pgn": {c.text}}}
		tree, more := readTree(f, "pgn")
		_, movetext, _ := strings.Cut(testkit.Must(tree.PGN()), "\n\n")
		if got := strings.Join(strings.Fields(movetext), " "); f.err != nil || more || tree.Header.Start.FEN() != c.start || got != c.movetext {
			t.Errorf("%q gives %s and %s; more: %v, fault: %v", c.text, tree.Header.Start.FEN(), got, more, f.err)
		}
	}
}
