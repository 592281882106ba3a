package web

import (
	"fmt"
	"io"
	"strings"

	"github.com/chromedp/chromedp"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/testkit"
)

// In reviewedGame Black allows a mate, and White misses it.
const reviewedGame = `[White "Ann"] [Black "Bo"] [Result "1/2-1/2"] [FEN "3r2k1/5ppp/8/8/8/8/5PPP/R5K1 b - - 0 30"]
30... Rd2 {<b>Active</b>} (30... g6) 31. h3 h6 1/2-1/2`

// aGameIsReviewed runs what horizon review runs for what the page should show.
func aGameIsReviewed(t tab) {
	var terminal strings.Builder
	job := horizon.FileReview{Referee: refereeOf("default", eval.Default(), horizon.RefereeNodes), Threads: 1}
	report := testkit.Must(job.Run(t.Context(), strings.NewReader(reviewedGame), "game", io.Discard))
	report.Print(&terminal)
	white, black := report.Games[0].White.Marks[0], report.Games[0].Black.Marks[0]
	row := func(move string, m horizon.MarkedMove) string {
		return fmt.Sprintf("%s%s %s loses %.2f", move, m.Mark, m.Motif, m.Loss)
	}

	t.open("/analyse")
	t.click("#engine")
	t.until(`$("#review").disabled`)
	t.paste(reviewedGame)
	t.wantText("#result", "1/2")
	t.click("#review")
	t.wantTexts("#reviewed li", []string{row("31. h3", white), row("30... Rd2", black)})
	t.wantTexts("#moves [aria-current]", []string{"Rd2??"})
	for i, line := range strings.Split(terminal.String(), "\n")[1:3] { // game, side, player, moves, accuracy, ??, ? and ?!
		cells, side := strings.Fields(line), fmt.Sprintf("#reviewed > :nth-child(%d)", i+1)
		t.wantText(side, fmt.Sprintf("%s %s accuracy in %s move", cells[1], cells[4], cells[3]))
		t.until(fmt.Sprintf(`$("%s .muted").textContent.match(/\d+/g).join(" ") === %q`, side, strings.Join(cells[5:8], " ")))
	}
	t.click("#reviewed button")
	t.wantTexts("#moves [aria-current]", []string{"h3??"})
	annotated := t.linked("#download")
	for _, part := range []string{
		`[White "Ann"]`, "Rd2 $4 {<b>Active</b> Farsight: Blunder (" + string(black.Motif), black.Reason, "(30... g6)", white.Reason,
		black.Refutation + " {Farsight: Refutation: #", "(" + white.Better + " {Farsight: Better: #", "h6 1/2-1/2",
	} {
		if !strings.Contains(strings.Join(strings.Fields(annotated), " "), part) {
			t.Errorf("no %q in\n%s", part, annotated)
		}
	}
	t.wantAddress("Blunder")
	t.do(chromedp.Reload())
	t.wantTexts("#moves > .bad", []string{"Rd2??", "h3??"})
	t.click("#engine")
	t.click("#review") // which adds nothing twice
	t.wantText("#reviewed", "1 blunder, 0 mistakes, 0 inaccuracies")
	t.wantGame(annotated)
}

// aReviewYields keeps the review waiting for its slot.
func aReviewYields(t tab) {
	check(t, t.server.searches.Acquire(t.Context(), maxSearches))
	defer t.server.searches.Release(maxSearches)
	t.open("/analyse?moves=f3+e5+g4+Qh4")
	t.click("#engine")
	t.run(`$("#review").click(); $("#pgn").value = "1. d4"; $("#paste").requestSubmit()`)
	t.wantText("#review-fault", "The game has changed")
	t.click("#review")
	t.wantText("#review-fault", "busy")
	t.wantTexts("#moves button", []string{"d4"})
}

func aStoredGameIsReviewedAsItWasScanned(t tab) {
	t.open(fmt.Sprint("/analyse?game=", queenGame))
	t.click("#review")
	t.wantTexts("#reviewed li button, #reviewed .tag", strings.Split(t.sql(t, `SELECT '22... ' || move || '??|' || motif FROM finding_view WHERE game = ?`, queenGame)[0], "|"))
}
