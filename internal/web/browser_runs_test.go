package web

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/chromedp/chromedp/kb"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/horizon/blame"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/tuning/sheet"
	"github.com/farsight/farsight/tuning/spsa"
	"github.com/farsight/farsight/tuning/train"
)

// wantWords waits for an element to have a text, whatever its spaces and line breaks.
func (t tab) wantWords(selector, text string) {
	t.Helper()
	t.until(fmt.Sprintf(`$(%q).innerText.replaceAll(/\s+/g, " ").includes(%q)`, selector, strings.Join(strings.Fields(text), " ")))
}

// trainingTellsItsOutcome has a run that keeps its start, and one that does not.
func trainingTellsItsOutcome(t tab, db *store.DB) {
	for name, start := range map[string]*eval.Weights{"default": eval.Default(), "material": eval.Material()} {
		summary := testkit.Must(train.Run(t.Context(), train.Config{
			DB: db, Start: start, StartName: name, Generations: 1, Games: 30, Nodes: 10, Threads: 1, Seed: new(uint64(3)), Out: t.TempDir() + "/weights.json",
		}))
		if summary.Proof.Kept != (name == "material") {
			t.Fatalf("from %s, kept is %v", name, summary.Proof.Kept)
		}
		var terminal strings.Builder
		summary.Print(&terminal)
		t.open(fmt.Sprint("/training?run=", summary.Run))
		for _, sentence := range regexp.MustCompile(`Against .*|That proves .* stays\.|The weights are .*`).FindAllString(terminal.String(), -1) {
			t.wantWords("#outcome", sentence)
		}
		t.until(fmt.Sprintf(`Boolean($("td .good")) === %v`, summary.Proof.Kept))
		t.sql(t, `UPDATE runs SET state = json_remove(state, '$.final', '$.out') WHERE id = ?`, summary.Run) // as older versions left it
		t.want(t, fmt.Sprint("/training?run=", summary.Run), 200, fmt.Sprintf(">number %d<", summary.WeightsID))
	}
	// They also left out a closing match that was the same as the match before it.
	kept := t.sql(t, `SELECT run FROM matches WHERE purpose = 'proof' ORDER BY elo DESC LIMIT 1`)[0]
	t.sql(t, `DELETE FROM matches WHERE purpose = 'proof' AND run = ?`, kept)
	t.want(t, "/training?run="+kept, 200, "Against material: ")
}

func tuningAgreesWithTheTerminal(t tab, db *store.DB) {
	who := player.Player{Weights: eval.Default(), HashMB: 1, Limit: search.Limit{Depth: 1}}
	result := testkit.Must(spsa.Run(t.Context(), spsa.Config{
		DB: db, Player: who, Games: 40, ProofGames: new(20), Threads: 1, Seed: new(uint64(1)),
		Parameters: testkit.Must(spsa.Draft(t.Context(), who, "factor.all", "tempo.mg")),
	}))
	var terminal strings.Builder
	result.Print(&terminal)
	lines := strings.Split(strings.TrimSpace(terminal.String()), "\n")
	wantRows := func() {
		t.open("/tuning")
		for _, line := range lines[1:3] {
			t.wantWords("#parameters", regexp.MustCompile(`[▁-█]+`).ReplaceAllString(line, ""))
		}
	}
	wantRows()
	t.wantTexts("#verdict", lines[len(lines)-1:])
	t.wantText(".figures", "for "+result.Proof.Part())

	t.sql(t, `UPDATE runs SET state = NULL WHERE id = ?`, result.Run) // as older versions left it
	wantRows()
	t.wantText("#verdict", "the start stays: the change, or a part of it, gave "+result.Proof.Text())
}

func weightsAgreeWithTheTerminal(t tab, db *store.DB) {
	wide := testkit.Must(eval.Material().With(formula.Term{Name: "own_rooks", Count: "our.rooks"}))
	wide.Term("own_rooks")[0] = eval.Weight{MG: 17, EG: 4}
	id := testkit.Must(db.SaveWeights(t.Context(), store.Weights{WeightsInfo: store.WeightsInfo{Name: "wide"}, Weights: wide}))
	a, b := sheet.Own(testkit.Must(db.Weights(t.Context(), id))), testkit.Must(sheet.LoadSubject(t.Context(), "material"))
	check(t, sheet.Align(&a, &b))
	comparison, groups := a.Compare(b, wide.Terms(), 10), sheet.Groups(wide)
	t.open(fmt.Sprintf("/weights?weights=material&against=%d&group=%s", id, groups[len(groups)-1]))
	t.wantText("#comparison", fmt.Sprintf("%d of %s values differ", comparison.Changed, thousands(comparison.Values)))
	t.wantTexts("#own_rooks em", []string{"-17", "-4"})

	// An arrow key leads to weights that lack this tab, and the next key goes on from there.
	t.open(fmt.Sprintf("/weights?weights=%d&group=%s", id, groups[len(groups)-1]))
	t.run(`$("[name=weights]").focus()`)
	t.press(kb.ArrowUp)
	t.until(`location.search.includes("weights=zero") && $("#psqt") && document.activeElement.name === "weights"`)

	for _, term := range eval.Terms() {
		if len(term.Axes) == 2 && term.Axes[1].Name != "square" {
			t.open("/weights?group=" + term.Group)
			t.wantTexts("#"+term.Name+" thead .text", []string{term.Axes[0].Name + ", " + term.Axes[1].Name})
			return
		}
	}
	t.Error("no table has two axes")
}

// backFindsTheFit plants a search for standard errors that does not end while the reader is away.
func backFindsTheFit(t tab) {
	t.open("/weights?weights=1&group=pins")
	job := &refitJob{done: make(chan struct{}), err: errOtherJob}
	t.server.opened.refits.Store(int64(1), job)
	t.click(`nav [href="/tree"]`)
	t.wantText("h1", "Tree")
	t.run("history.back()")
	t.wantText("#estimate", "Computing")
	t.open("/tree")
	close(job.done)
	t.server.opened.refits.Delete(int64(1))
}

func aSecondBlameShowsTheFirst(t tab) {
	t.open("/blame?seconds=120")
	job := &blameJob{choice: blameChoice{"zero", "default", 120, 100}, reporter: run.NewReporter(io.Discard)}
	job.longJob = testkit.Must(startLongJob(t.server, "", func(ctx context.Context) (*blame.Report, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}))
	t.server.opened.blamed.Store(job)
	t.enter("[name=positions]", "321")
	t.wantText("#refused", "still running")
	t.wantText("#stage", "It blames weights zero")
	t.click("#stop")
	t.wantText("#outcome", "It was stopped")
	t.until(`$("[name=positions]").value === "321" && !$("#stop")`)
}

func sweepsAreShown(t tab, db *store.DB) {
	rate := store.Rate{Identity: "sweep", Sweep: "depth", Referee: "default", Positions: 400, Games: 40}
	for depth := range int64(3) {
		for by, label := range map[horizon.Breakdown]string{horizon.InAll: "all", horizon.ByCause: string(horizon.CauseDepth)} {
			share := 100 / float64(depth+1)
			rate.Rows = append(rate.Rows, store.RateRow{
				Subject: fmt.Sprint(hostileName, depth+1), Series: hostileName, X: depth + 1, By: string(by), Label: label,
				Blunders: int(0.4 * share), Rate: share, Low: share - 20, High: share + 30,
			})
		}
	}
	id := testkit.Must(db.SaveRate(t.Context(), rate, []int64{1}))
	t.open("/horizon")
	t.click("#rates")
	t.click(`.tabs [href*="by=cause"]`)
	t.wantTexts("#rates td", strings.Split(strings.Join(t.sql(t, `SELECT printf('%s|%s|%d|%.1f|%.1f to %.1f', subject, label, blunders, per_1000, low, high)
		FROM rate_view WHERE breakdown = 'cause' ORDER BY x`), "|"), "|"))
	t.until(`$("#plot").naturalWidth > 0`)
	var plot, rows strings.Builder
	stored := testkit.Must(db.Rate(t.Context(), id))
	check(t, horizon.WriteRatePlot(&plot, stored, horizon.ByCause))
	check(t, horizon.WriteRateCSV(&rows, stored))
	t.want(t, t.eval(`$("#plot").getAttribute("src")`), 200, plot.String())
	t.want(t, t.eval(`$("#csv").getAttribute("href")`), 200, rows.String())
	t.click("#findings")
	t.click("#filter") // which keeps to the rate
	t.until(`location.search.includes("sort=") && location.search.includes("rate=") && $("#total").textContent === "1"`)
}
