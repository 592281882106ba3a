package search_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/search"
)

func TestTheParameterTableIsSound(t *testing.T) {
	seen := map[string]bool{}
	for i, row := range search.ParameterTable() {
		if row.Name == "" || seen[row.Name] || row.Meaning == "" || row.Default < row.Min || row.Default > row.Max ||
			row.Step < 1 || 2*row.Step > row.Max-row.Min {
			t.Errorf("row %d is %+v", i, row)
		}
		seen[row.Name] = true
		var p search.Parameters
		if p.Set(row.Name, row.Min-1) == nil || p.Set(row.Name, row.Max+1) == nil {
			t.Errorf("%s takes a value outside its range", row.Name)
		}
		if err := p.Set(row.Name, row.Default); err != nil || p != (search.Parameters{}) {
			t.Errorf("setting %s to its default gives %v, %v", row.Name, p, err)
		}
	}
}

func TestEveryParameterChangesTheSearch(t *testing.T) {
	positions := append([]board.Position{testkit.Must(board.ParseFEN(middlegame))}, randomPositions(6)...)
	type task struct{ position, depth int }
	nodes := func(job task, parameters search.Parameters) int64 {
		engine := search.New(search.Options{HashMB: 1, Parameters: parameters})
		return run(t, engine, board.NewGame(positions[job.position]), search.Limit{Depth: job.depth}).Nodes
	}
	tasks, usual := []task{{0, 5}, {0, 7}}, map[task]int64{} // the cheap ones first
	for i := range positions {
		tasks = append(tasks, task{i, 9})
	}
	for _, row := range search.ParameterTable() {
		var least, most search.Parameters
		testkit.Check(t, errors.Join(least.Set(row.Name, row.Min), most.Set(row.Name, row.Max)))
		if !strings.HasPrefix(row.Name, "time_") && !slices.ContainsFunc(tasks, func(job task) bool {
			if usual[job] == 0 {
				usual[job] = nodes(job, search.Parameters{})
			}
			return nodes(job, least) != usual[job] || nodes(job, most) != usual[job]
		}) {
			t.Errorf("%s changes nothing", row.Name)
		}
	}
}

func TestAnyCornerOfTheRangesGivesALegalMove(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, p := range randomPositions(30) {
		var parameters search.Parameters
		for _, row := range search.ParameterTable() {
			if err := parameters.Set(row.Name, []int{row.Min, row.Max}[random.IntN(2)]); err != nil {
				t.Fatal(err)
			}
		}
		found := run(t, search.New(search.Options{HashMB: 1, Parameters: parameters}), board.NewGame(p), search.Limit{Nodes: 10000})
		if !p.IsLegal(found.Move) {
			t.Errorf("%s with %v: got %v", p.FEN(), parameters, found.Move)
		}
	}
}
