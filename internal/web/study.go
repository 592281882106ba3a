package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
)

// study is all that is on the analysis board, of which a standing is one line.
type study struct {
	// PGN holds the rest, and comes back with the next request.
	PGN   string        `json:"pgn"`
	Plain bool          `json:"plain"` // the start and the main line say it all
	Main  *pgn.TreeLine `json:"main"`
	Tags  [][2]string   `json:"tags"`
	// Result is "" if the game has none.
	Result string `json:"result"`
	More   bool   `json:"more"` // the text had further games
}

var (
	// fenStart matches the fields of a FEN, of which those after the first may be missing.
	fenStart = regexp.MustCompile(`^(?:[^\s/\[{:]+/){3,}\S+(?:\s+[wb]\b)?(?:\s+(?:-|[KQkqA-Ha-h]+\b))?(?:\s+(?:-|[a-h][36]\b))?(?:\s+\d+(?:\s+\d+)?(?:\s|$))?`)
	// uciStart matches what UCI writes before a position.
	uciStart = regexp.MustCompile(`^(?:position\s+)?(?:fen\s|startpos(?:\s+moves\b)?)`)
	// movesStart matches what can only be the start of moves.
	movesStart = regexp.MustCompile(`^(?:moves\b|\d+\.[^\d]|\d+…|\{|\.\.)`)
)

// readTree reads a field that holds a PGN, or a FEN or an EPD line with any moves after it.
// Whatever else follows a FEN becomes a comment.
func readTree(f *form, field string) (tree *pgn.Tree, more bool) {
	typed := strings.TrimSpace(strings.TrimPrefix(f.Get(field), "\ufeff"))
	if strings.HasPrefix(typed, `"`) { // as a command line or a spreadsheet has it
		typed = strings.TrimSpace(strings.Replace(typed, `"`, " ", 2))
	}
	text := strings.TrimSpace(uciStart.ReplaceAllString(typed, ""))
	if text == "" && strings.HasSuffix(typed, "startpos") {
		text = board.StartFEN
	}
	if fen := fenStart.FindString(text); fen != "" {
		rest := strings.TrimSpace(text[len(fen):])
		start := *cmp.Or(f.parsePosition(strings.Join(strings.Fields(fen), " ")), new(board.Start()))
		if !beginsWithMove(rest, &start) {
			line, _, _ := strings.Cut(text, "\n")
			tree = pgn.NewTree(data.Game{Start: *cmp.Or(f.parsePosition(line), &start)})
			tree.Main.Comment = strings.Join(strings.Fields(strings.TrimPrefix(rest, ";")), " ")
			return tree, false
		}
		text = fmt.Sprintf("[FEN %q]\n%s", start.FEN(), strings.TrimPrefix(rest, "moves"))
	}
	tree, more, err := pgn.ReadTree(text)
	switch {
	case errors.Is(err, io.EOF):
		f.faultf("text", "paste a FEN, a PGN, or moves such as 1. e4 e5")
	case err != nil:
		f.check("PGN", err)
	case len(tree.Main.Steps) > maxPlies:
		f.faultf("PGN", "it has more than %d plies", maxPlies)
	default:
		return tree, more
	}
	return pgn.NewTree(data.Game{Start: board.Start()}), false
}

func beginsWithMove(text string, p *board.Position) bool {
	words := strings.Fields(text)
	if len(words) == 0 {
		return false
	}
	_, err := p.ParseMove(words[0])
	return err == nil || movesStart.MatchString(text)
}

// readStudy takes the game from the field pgn, or else game, or else fen. It returns it
// with the line that moves lead to, and the ply to show. The field edit promotes that line, or deletes it from that ply on.
func (s *Server) readStudy(ctx context.Context, f *form) (st study, line *board.Game, ply int, err error) {
	var tree *pgn.Tree
	id := f.id("game")
	if f.Has("pgn") {
		tree, st.More = readTree(f, "pgn")
	} else if id == 0 {
		tree = pgn.NewTree(data.Game{Start: *cmp.Or(f.position("fen"), new(board.Start()))})
	} else {
		_, stored, err := s.loadGame(ctx, id)
		if err != nil {
			return st, nil, 0, err
		}
		tree = pgn.NewTree(stored.Game)
	}
	asked := f.moves(tree.Header.Start).Moves()
	moves := tree.Follow(asked)
	ply = f.number("ply", cmp.Or(len(asked), len(moves)), 0, len(moves))
	switch edit := f.choice("edit", "", "promote", "delete"); {
	case edit == "promote":
		tree.Promote(moves)
	case edit == "delete" && ply > 0:
		tree.Delete(moves, ply)
		ply--
		moves = tree.Follow(moves[:ply])
	}
	line = board.NewGame(tree.Header.Start, moves...)
	st.Plain, st.Main, st.Tags = tree.IsPlain(), tree.Main, shownTags(&tree.Header)
	if tree.Header.Result != board.Unfinished {
		st.Result = tree.Header.Result.String()
	}
	st.PGN, err = tree.PGN()
	return st, line, ply, err
}

// shownTags leaves out those that say nothing.
func shownTags(g *data.Game) [][2]string {
	tags := [][2]string{}
	for _, t := range append([]data.Tag{{Name: "White", Value: g.White}, {Name: "Black", Value: g.Black}}, g.Tags...) {
		if strings.Trim(t.Value, "?.-") != "" {
			tags = append(tags, [2]string{t.Name, t.Value})
		}
	}
	return tags
}

// readPasted turns a position, or the first game of a PGN, into frames.
func readPasted(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	tree, _ := readTree(f, "text")
	if f.err != nil {
		return f.err
	}
	return sendJSON(w, 0, framesOf(tree.Header.Start, tree.Main.Moves()))
}

// downloadLine sends what was played or analysed on a board.
func downloadLine(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	var tree *pgn.Tree
	if f.Has("pgn") {
		tree, _ = readTree(f, "pgn")
	} else {
		line := f.game()
		result, _ := line.Outcome()
		tree = pgn.NewTree(data.Game{White: f.text("white"), Black: f.text("black"), Start: line.Start(), Moves: line.Moves(), Result: cmp.Or(result, readEnd(f))})
	}
	text, err := tree.PGN()
	if err := cmp.Or(f.err, err); err != nil {
		return err
	}
	return download(w, "game.pgn", func(out io.Writer) error {
		_, err := io.WriteString(out, text+"\n")
		return err
	})
}
