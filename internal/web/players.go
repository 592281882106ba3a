package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/report"
)

const playersShown = 60

type playersView struct {
	Form    *form
	Players []store.PlayerGames
	Total   int
}

// players lists the names to choose from or, once one is chosen, shows that player.
func (s *Server) players(w http.ResponseWriter, r *http.Request) error {
	ctx, f := r.Context(), readForm(r)
	who, search := readStandpoint(f), f.text("search")
	db, err := s.library(ctx)
	if f.err != nil || err != nil && !errors.Is(err, store.ErrNoDatabase) {
		return cmp.Or(f.err, err)
	}
	var found []store.PlayerGames
	if err == nil && len(who.Names) > 0 {
		return s.player(w, r, db, f, who)
	} else if err == nil {
		if found, err = db.finder.Players(ctx, search); err != nil {
			return err
		}
	}
	if len(found) == 0 && (search == "" || db == nil) {
		return s.empty(w, "Players", "There are no players here yet.", "import games.pgn", "horizon scan")
	}
	view := playersView{f, found[:min(len(found), playersShown)], len(found)}
	return s.render(w, page{Title: "Players", Section: "players", Template: "players", View: view})
}

// readStandpoint reads the fields name, which may be repeated, side and outcome.
func readStandpoint(f *form) store.Standpoint {
	who := store.Standpoint{
		Names:   slices.DeleteFunc(slices.Clone(f.Values["name"]), func(name string) bool { return name == "" }),
		Outcome: store.Outcome(f.choice("outcome", append([]string{""}, names(outcomes)...)...)),
	}
	if len(who.Names) > playersShown {
		f.faultf("name", "there are more than %d", playersShown)
		who.Names = nil
	}
	if side := f.choice("side", "", "white", "black"); side != "" {
		who.Side = new(map[string]board.Color{"white": board.White, "black": board.Black}[side])
	}
	return who
}

var outcomes = []store.Outcome{store.Won, store.Drawn, store.Lost}

// describeStandpoint puts a choice of games in words, as "lost with Black".
func describeStandpoint(who store.Standpoint) string {
	if who.Side == nil {
		return string(who.Outcome)
	}
	return strings.TrimSpace(fmt.Sprint(who.Outcome, " with ", *who.Side))
}

type playerView struct {
	Form         *form
	Name, Chosen string
	Results      []resultRow
	gameList
	Total    int
	Blunders blunderReport
	Scans    []string // the commands that scan the games of each name
}

// resultRow counts the games with one colour, or with either.
type resultRow struct {
	Side  string
	Cells []resultCell // won, drawn, lost and all
	Score string
}

type resultCell struct {
	ID, Address string
	Count       int
	Chosen      bool
}

func (s *Server) player(w http.ResponseWriter, r *http.Request, db *library, f *form, who store.Standpoint) error {
	ctx := r.Context()
	career, err := db.finder.Career(ctx, who, store.Filter{Opening: f.text("opening"), MaxID: f.id("from"), Limit: gamesPerPage + 1})
	blunders, blundersErr := readBlunders(ctx, db, f, who, career)
	if err := cmp.Or(f.err, err, blundersErr); err != nil {
		return err
	}
	view := playerView{
		Form: f, Name: strings.Join(who.Names, " or "), Chosen: describeStandpoint(who), Results: resultRows(f, career),
		gameList: listGames(ctx, db, f, career.IDs, nil), Total: career.Games, Blunders: blunders,
	}
	for _, name := range who.Names {
		view.Scans = append(view.Scans, report.ShellCommand("horizon", "scan", "--player", name)+s.dbFlag())
	}
	for i, row := range view.Games {
		if row.Damage == nil && slices.Contains(who.Names, row.Black) && (f.text("side") == "black" || !slices.Contains(who.Names, row.White)) {
			view.Games[i].Address += "?side=black"
		}
	}
	return s.render(w, page{Title: view.Name, Section: "players", Template: "player", View: view})
}

func resultRows(f *form, career store.Career) (rows []resultRow) {
	for _, sides := range [][]board.Color{{board.White}, {board.Black}, {board.White, board.Black}} {
		row, field := resultRow{Side: "Either", Score: "–"}, ""
		if len(sides) == 1 {
			row.Side, field = sides[0].String(), sideName(sides[0])
		}
		for _, outcome := range append(outcomes, "") {
			cell := resultCell{
				ID: cmp.Or(field, "either") + "-" + cmp.Or(string(outcome), "all"), Address: f.With("side", field, "outcome", string(outcome), "from", ""),
				Chosen: field == f.text("side") && string(outcome) == f.text("outcome"),
			}
			for _, side := range sides {
				for result, count := range career.Results[side] {
					if outcome == "" || outcome.Result(side) == board.Result(result) {
						cell.Count += count
					}
				}
			}
			row.Cells = append(row.Cells, cell)
		}
		if won, drawn, lost := row.Cells[0].Count, row.Cells[1].Count, row.Cells[2].Count; won+drawn+lost > 0 {
			row.Score = fmt.Sprintf("%.0f%%", 50*float64(2*won+drawn)/float64(won+drawn+lost))
		}
		rows = append(rows, row)
	}
	return rows
}
