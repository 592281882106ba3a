package pgn

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
)

// readOne reads a text that has to be one good game.
func readOne(t *testing.T, text string) data.Game {
	t.Helper()
	games, skipped, err := readAll(text)
	if len(games) != 1 || skipped != nil || err != nil {
		t.Fatalf("%.200q: %d games, skipped %q, %v", text, len(games), skipped, err)
	}
	return games[0]
}

// outline gives the moves and results of games, with "|" between them.
func outline(games ...data.Game) string {
	var parts []string
	for _, g := range games {
		parts = append(parts, strings.TrimSpace(g.Start.LineSAN(g.Moves)+" "+g.Result.String()))
	}
	return strings.Join(parts, " | ")
}

func TestSpellingsOfMovetext(t *testing.T) {
	for _, text := range []string{
		"1.e4 d5 2.exd5 Nf6 1-0",
		"e4 d5 exd5 Nf6 1-0",
		"1 e4 d5 2 exd5 Nf6 1 - 0",
		"1. e2-e4 d7-d5 2. e4xd5 Ng8-f6 1:0",
		"e2e4 d7d5 e4d5 g8f6 1-O",
		"1. e4 1... d5 2. exd5 2. ... ♞f6 1–0",
		"1. e4, d5, 2. ed5 2…Nf6 Black resigns. 1-0",
		"1.\u00a0e4\u2009d5\u200b 2.\u00a0exd5\tNf6 1-0",
		"1. e4! ± d5?! N 2. exd5+- Nf6⩲ (=) 1-0",
		"1.e4$1$14 d5{a}2.exd5(2.e5 c5(2...Bf5)1/2-1/2)Nf6{(}1-0",
		"1. e4 (1. d4 -- 2. c4 Z0) d5 [#] 2. exd5 (2. Qq9) Nf6 1-0",
		"{Intro\n1. d4 d5 0-1} 1. e4 d5\n% 2. c4\n2. exd5 ; {\nNf6 {;} 1-0 {over}",
		"[Result \"1-0\"]\n1. e4\n1... d5 {see\n\n[Event \"x\"]\n} 2. exd5\n\nNf6",
		"[Result \"*\"]\n\n1. e4 d5 2. exd5 Nf6 1-0",
		"[Result \"1:0\"]\n\n1. e4 d5 2. exd5 Nf6 *",
	} {
		if got := outline(readOne(t, text)); got != "1. e4 d5 2. exd5 Nf6 1-0" {
			t.Errorf("%q reads as %s", text, got)
		}
	}
}

func TestResults(t *testing.T) {
	for text, want := range map[string]string{
		"1. e4 ½-½": "1. e4 1/2-1/2", "1. e4 1/2": "1. e4 1/2-1/2", "1. e4 0.5-0.5": "1. e4 1/2-1/2",
		"1. e4 1/2 - 1/2": "1. e4 1/2-1/2", "1. e4 = draw": "1. e4 1/2-1/2", "1. e4 0:1": "1. e4 0-1",
		"1. e4*": "1. e4 *", "1. e4": "1. e4 *",
		"1. f3 e5 2. g4 Qh4#":    "1. f3 e5 2. g4 Qh4# 0-1",
		"1. f3 e5 2. g4 Qh4#0-1": "1. f3 e5 2. g4 Qh4# 0-1",
		`[Result "?"] 1. e4`:     "1. e4 *",
		`[Result "0-0"] 0-0`:     "*",
		`[Result "1-0"] 1-0`:     "1-0",
		`[FEN "k7/4P3/8/8/8/8/8/K7 w - - 0 0"] 1. e8(R)+ 1-0`:          "1. e8=R+ 1-0",
		`[FEN "k7/8/8/8/3p4/8/4P3/K7 w - - 0 40"] 1. e4 dxe3 e.p. 0-1`: "40. e4 dxe3 0-1",
	} {
		if got := outline(readOne(t, text)); got != want {
			t.Errorf("%q reads as %s, want %s", text, got, want)
		}
	}
}

func TestWhereGamesEnd(t *testing.T) {
	for _, text := range []string{
		"1. e4 e5 1-0 1. d4 0-1",
		"[Result \"1-0\"]\n1. e4 e5\n1. d4 0-1",
		`[Result "1-0"] 1. e4 e5[Result "0-1"] 1. d4`,
		"Subject: {my games\n1. Introduction\n[1] e4 is best\ne4 is a move\n\n1. e4 e5 1-0\n\n---\n2024 was a good year (\n\n1. d4 0-1\nThe end",
		"[Result \"1-0\"]\n1. e4 e5\n\nThe second game\n\n[Result \"0-1\"]\n1. d4\n\n=====\n",
		"1. e4 e5 1-0\n{stray\n[Event \"?\"]\n1. d4 {c} 0-1",
		"1. e4 e5 1-0\nEnd of file[Event \"?\"]\n1. d4 0-1",
	} {
		games, skipped, err := readAll(text)
		if got := outline(games...); got != "1. e4 e5 1-0 | 1. d4 0-1" || skipped != nil || err != nil {
			t.Errorf("%q reads as %s, skipped %q, %v", text, got, skipped, err)
		}
	}
}

func TestTags(t *testing.T) {
	g := readOne(t, `[white "A \"B\" \\ C"][Black "?"]
		[Site "C:\games\"]
		[ Event  "The "Big" [open] one" ]
		[Round 3]
		[Date "????.??.??"]
		[Variant "From Position"]
		[Annotator “Réti”]
		[WhiteElo ""
		1. e4 *`)
	want := []data.Tag{
		{Name: "Event", Value: `The "Big" [open] one`}, {Name: "Site", Value: `C:\games\`}, {Name: "Round", Value: "3"},
		{Name: "Variant", Value: "From Position"}, {Name: "Annotator", Value: "Réti"}, {Name: "WhiteElo"},
	}
	if g.White != `A "B" \ C` || g.Black != "" || !slices.Equal(g.Tags, want) {
		t.Errorf("got %q, %q, %q", g.White, g.Black, g.Tags)
	}
}

func TestEndings(t *testing.T) {
	const shuffle = "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 "
	for text, want := range map[string]board.Ending{
		`[Termination "Normal"] 1. f3 e5 2. g4 Qh4# 0-1`: board.Checkmate,
		shuffle + "1/2-1/2":                                                         board.Repetition,
		shuffle + "1-0":                                                             "",
		`[FEN "k7/8/8/1Q6/8/8/8/K7 w - -"] Qb6 *`:                                   board.Stalemate,
		`[Termination "Time forfeit"] 1-0`:                                          data.TimeForfeit,
		`[Termination "anna won on time"] 1-0`:                                      data.TimeForfeit,
		`[Termination "GUI adjudication"] 1-0`:                                      data.Adjudication,
		`[Termination "stalled connection"] 1-0`:                                    data.Stall,
		`[Termination "abandoned"] 1-0`:                                             data.Crash,
		`[Site "https://lichess.org/x"] [Termination "abandoned"] 1-0`:              "",
		`[Termination "crash won by resignation"] 1-0`:                              "",
		`[Termination "time loss"] 1-0`:                                             data.TimeForfeit,
		`[Termination "rules infraction"] 1-0`:                                      data.IllegalMove,
		`[Termination "adjudication"] [TerminationDetails "Black disconnects"] 1-0`: data.Crash,
		"1. e4 {+0.31/9 0.1s, Black loses\non time} 1-0":                            data.TimeForfeit,
		"1. e4 {White is short on time} e5 1-0":                                     "",
		"1. e4 {White was getting very short on time here and did not see it} 0-1":  "",
		`[Termination "Abandoned"] 1-0`:                                             "",
	} {
		if got := readOne(t, text).Ending; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestBadGameIsSkippedAndTheNextKept(t *testing.T) {
	const next = "\n\n[Event \"next\"]\n\n1. d4 {fine} 0-1\n"
	long := strings.Repeat("x", maxText+1)
	for text, want := range map[string]string{
		"1. Nf3 a6 {\n\n} 2. d3 a5\n3. Nd2 a4 1-0": `f.pgn:4: move 3, "Nd2": two knights can go there; game skipped`,
		"1. e4 e5 2. Sf3 Sc6 1-0":                  `:1: move 2, "Sf3": not a move`,
		"12. Nf5 gxf5 1-0":                         `"Nf5": no knight`,
		"1. e4 -- 2. d4 *":                         "null move",
		"1. e4\n{no end 1-0":                       ":2: a comment is not closed",
		"1. e4 (1. d4 1-0":                         "inside a variation",
		"1. e4 ) 1-0":                              "closes no variation",
		"1. e4 } 1-0":                              "no comment is open",
		"[Event \"a\"]\n[Site \"b\n1. e4 *":        ":2: a tag is not closed",
		`[Event "a"]`:                              "cut off after its tags",
		`[PlyCount "9"] 1. e4 e5`:                  "after 2 of its 9 plies",
		`[Result "0-1"] 1. e4 1-0`:                 "the Result tag says 0-1",
		"1. f3 e5 2. g4 Qh4# 1-0":                  "White is checkmated",
		`[FEN "8/8/8/8/8/8/8/K7 w - -"] *`:         "the FEN tag",
		`[FEN "x"] [Variant "Horde"] *`:            `"Horde" is not standard`,

		"1. e4 {" + long + "} e5 *":                              "comment is longer than the limit of 2 MiB",
		"1. e4 ;" + long + "\ne5 *":                              "comment is longer than the limit of 2 MiB",
		`[Site "` + long + `"]` + "\n1. e4 *":                    "tags are longer than the limit of 2 MiB",
		strings.Repeat(`[A "b"]`, maxTags+1) + "*":               "more tags than the limit",
		"1. e4 " + strings.Repeat("(", maxNesting+1):             "nested deeper than the limit",
		"1. " + strings.Repeat("Nf3 Nf6 Ng1 Ng8 ", maxPlies/4+1): "game is longer than the limit",
	} {
		games, skipped, err := readAll(text + next)
		if outline(games...) != "1. d4 0-1" || len(skipped) != 1 || !strings.Contains(skipped[0], want) || err != nil {
			t.Errorf("%.60q: read %.60s, skipped %.200q, %v; want %q", text, outline(games...), skipped, err, want)
		}
	}
}

func TestLargeButLawful(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	g := readOne(t, `[Site "`+long+`"] 1. e4 {`+long+"}"+strings.Repeat("(1. d4 ", maxNesting)+strings.Repeat(")", maxNesting)+"e5 *")
	if outline(g) != "1. e4 e5 *" || g.Tags[0].Value != long {
		t.Errorf("got %s", outline(g))
	}
}

// Every token has to be read alike wherever the window's edge falls in it.
func TestEdgeOfTheWindow(t *testing.T) {
	text := "[Site \"" + strings.Repeat("é", nearby) + "\"]\n1. e4 {+0.31/12" + strings.Repeat(" é", nearby) + "} e5\u00a02. Nf3 1/2-1/2"
	want := readOne(t, text)
	for shift := 0; shift < len(text)+nearby; shift += 7 {
		if got := readOne(t, strings.Repeat(" ", blockSize-shift)+text); !reflect.DeepEqual(got, want) {
			t.Fatalf("shifted by %d: got %v", shift, got)
		}
	}
}

func TestOtherFilesGetOneError(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("1r2k3/8/8/8/8/8/8/4K3 w - - 0 1 [1.0]\n8/8/b3k3/8/8/8/8/4K3 w - - [0.5]\n", 50): "not a PGN file",
		"{\n \"moves\": [\"e4\"],\n \"a\": {\"b\": 1}\n}\n":                                             "not a PGN file",
		"# Title\n\n1. Install it\n2. Run it\n\n[link](a.md)\n":                                         "not a PGN file",
		"\x7fELF\x02\x01\x01\x00\x00\x00":                                                               "binary",
	} {
		if games, skipped, err := readAll(text); games != nil || skipped != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %d games, skipped %q, %v", text, len(games), skipped, err)
		}
	}
}

func TestCutArchiveKeepsOnlyWholeGames(t *testing.T) {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.NoCompression)
	for round := range 9 {
		fmt.Fprintf(w, "[Round \"%d\"]\n[Result \"1-0\"]\n\n1. e4 e5 2. Nf3 1-0\n\n", round)
	}
	w.Close()
	cut := strings.LastIndex(packed.String(), "2. Nf3")
	games, skipped, err := readAll(packed.String()[:cut])
	if len(games) != 8 || skipped != nil || err == nil || err.Error() != "f.pgn:44: the gzip archive is cut off" {
		t.Errorf("%d games, skipped %q, %v", len(games), skipped, err)
	}
}

func TestLatin1BesideUTF8(t *testing.T) {
	const games = "[White \"R\xe9ti\"]\n1.\xa0e4 {\xe9} \xbd\x96\xbd\n\x1a\ufeff[White \"Réti\"]\n1. e4\x00\n½–½\n"
	for shift := range len(games) { // so that each byte comes to lie at the end of a block
		got, skipped, err := readAll(strings.Repeat("\n", blockSize-shift) + games)
		if len(got) != 2 || skipped != nil || err != nil {
			t.Fatalf("shifted by %d: %d games, %q, %v", shift, len(got), skipped, err)
		}
		for _, g := range got {
			if g.White != "Réti" || g.Result.String() != "1/2-1/2" {
				t.Errorf("shifted by %d: White is %q, and the result %v", shift, g.White, g.Result)
			}
		}
	}
}

func TestDetect(t *testing.T) {
	const fen = "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1"
	for text, want := range map[string]bool{
		"\ufeff[Event \"a\"]":             true,
		"My games\r [FEN \"" + fen + `"]`: true,
		"1.e4 {" + fen + "}":              true,
		"1 Nf3 d5":                        true,
		"1 . d4":                          true,
		"":                                false,
		"1":                               false,
		"1. Buy milk":                     false,
		"[remote \"origin\"]":             false,
		"[1.0] " + fen:                    false,
		"1\te4\t" + fen:                   false,
		"e2e4 c7c5":                       false,
	} {
		if Detect([]byte(text)) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestAFileThatStopsInsideItsLastGame(t *testing.T) {
	const whole, tags = "[Result \"0-1\"]\n\n1. d4 0-1\n\n", "[Result \"1-0\"]\n\n"
	for text, isCut := range map[string]bool{
		whole + tags + "1. e4 e5":                        true,
		`[Event "Farsight match"]` + tags + "1. e4 e5\n": true,
		whole + tags + "1. e4 e5\n":                      false,
		whole + `[PlyCount "2"]` + tags + "1. e4 e5":     false,
		tags + "1. d4\n\n" + tags + "1. e4 e5":           false,
	} {
		if _, skipped, err := readAll(text); err != nil || (len(skipped) == 1 && strings.Contains(skipped[0], "cut off")) != isCut {
			t.Errorf("%q: skipped %q, %v", text, skipped, err)
		}
	}
}
