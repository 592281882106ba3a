package web

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/testkit"
)

// retisLosses joins the findings to the games that Réti lost with Black, in either spelling.
const retisLosses = `FROM finding_view f JOIN game_view g ON g.id = f.game
	WHERE g.black IN ('Réti,R', 'Reti, Richard') AND g.result = '1-0' AND f.side = 'black' AND f.in_game `

// studyAPlayer goes from a name to a drill of the commonest motif in that player's losses with Black.
func studyAPlayer(t tab) {
	t.open("/games?opening=made+grunfeld&player=richard+reti")
	t.wantTexts(".games td:first-child", []string{fmt.Sprint(cleanGame)})
	t.click(`nav [href="/players"]`)
	t.click("[name=search]")
	t.press("richard reti" + kb.Enter)
	t.wantTexts(".names a", []string{"Réti,R", "Reti, Richard"})
	t.click(".names li:first-child input")
	t.click(".names li:last-child input")
	t.click("#together")
	t.wantTexts("#black-won, #black-drawn, #black-lost, #black-all", strings.Fields(t.sql(t, `SELECT sum(points = 0), sum(points = 0.5), sum(points = 1), count(*)
		FROM game_view WHERE black IN ('Réti,R', 'Reti, Richard')`)[0]))
	t.click("#black-lost")
	t.wantAddress("outcome=lost")
	t.wantTexts(".games td:first-child", t.sql(t, `SELECT id FROM game_view WHERE black LIKE 'R_ti,%R%' AND result = '1-0' ORDER BY id DESC`))
	for field, column := range map[string]string{"motif": "motif", "phase": "stage"} {
		t.wantTexts("#by-"+field+" td:nth-child(-n+3)", strings.Fields(strings.Join(t.sql(t,
			`SELECT `+column+`, count(*), printf('%.1f', sum(loss)) `+retisLosses+`GROUP BY 1 ORDER BY 2 DESC, sum(loss) DESC`), " ")))
	}
	t.wantTexts("#by-opening a:not(.drill)", t.sql(t, `SELECT substr(opening, 1, instr(opening || ':', ':') - 1) `+retisLosses+`AND opening IS NOT NULL`))
	t.wantTexts(".worst b", t.sql(t, `SELECT substr(fen, length(rtrim(fen, '0123456789')) + 1) || '... ' || move || '??' `+retisLosses+`ORDER BY loss DESC, f.id`))
	t.wantText("#by-motif td", "back-rank")
	t.click("#by-motif .drill")
	drill(t, t.sql(t, `SELECT move, refutation `+retisLosses+`AND motif = 'back-rank' ORDER BY loss DESC, f.id`))
}

// drill misses the first of two exercises. Each is its blunder and then the refutation.
func drill(t tab, exercises []string) {
	if len(exercises) != 2 {
		t.Fatalf("the exercises are %q", exercises)
	}
	first, second := strings.Fields(exercises[0]), strings.Fields(exercises[1])
	solve := func(moves []string) {
		t.Helper()
		t.wantText("#prompt", moves[0]+" was a blunder")
		t.typeMove(moves[1])
		t.wantText("#feedback .good", moves[1]+" is right")
		t.click("#next")
	}
	t.wantText("#prompt", first[0])
	t.typeMove("h4")
	t.wantText("#feedback", "h4 is not it")
	solve(first)
	solve(second)
	t.wantText("#prompt", first[0]) // it has come back
	t.do(chromedp.Reload())
	t.wantText("#tally", "1 of 2 solved, 1 missed")
	solve(first)
	t.until(`!$("#done").hidden`)
	t.wantText("#tally", "2 of 2 solved, 0 missed")

	t.wantText("#lichess", "set Analysis mode to Interactive lesson")
	chapters := pgn.NewReader(strings.NewReader(t.linked("#download")), "drill")
	for _, moves := range [][]string{first, second} {
		chapter := testkit.Must(chapters.Read())
		got := slices.DeleteFunc(strings.Fields(chapter.Start.LineSAN(chapter.Moves)), func(word string) bool { return strings.HasSuffix(word, ".") })
		if !slices.Equal(got, moves[1:]) || !strings.Contains(fmt.Sprint(chapter.Tags), "{Orientation white}") {
			t.Errorf("a chapter has %v and %v, want %v", got, chapter.Tags, moves[1:])
		}
	}
	// Two days on, they are due again.
	t.run(`localStorage.drills = localStorage.drills.replaceAll(/(?<="due":)\d+/g, (due) => due - 2 * 86400e3)`)
	t.do(chromedp.Reload())
	t.until(`document.querySelectorAll("#marks .due").length === 2 && !$("#exercise").hidden`)
}

// aMissStays tries the ways in which a drill could lose a miss, or make one up.
func aMissStays(t tab) {
	const stored = `Object.values(JSON.parse(localStorage.drills ?? "{}")).map((card) => card.streak).sort().join()`
	ids := t.findingIn(t, queenGame) + "," + t.findingIn(t, backRankGame)
	answers := t.sql(t, `SELECT refutation FROM finding_view WHERE id IN (`+ids+`) ORDER BY game`)
	t.run("localStorage.clear(); sessionStorage.clear()")
	t.open("/drill?sort=game&pick=" + ids)
	hintX, hintY := t.middle("#hint")
	t.click("#reveal")
	t.click("#solution")
	t.wantText("#left-title", "The better line")
	t.run("history.back()")
	t.wantText("#tally", "0 of 2 solved, 1 missed")
	t.do(chromedp.Reload()) // as a browser does that has not kept the page
	t.typeMove(strings.Fields(answers[0])[0])
	t.wantText("#feedback .good", "is right")
	t.until(stored + ` === "0"`)

	x, y := t.middle("#next")
	t.do(chromedp.MouseClickXY(x, y), chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	t.wantText("#prompt", "Rd2 was a blunder")
	if x, y := t.middle("#hint"); x != hintX || y != hintY {
		t.Errorf("Hint has moved from %v, %v to %v, %v", hintX, hintY, x, y)
	}
	t.typeMove(strings.Fields(answers[1])[0])
	t.until(stored + ` === "0,1"`)

	t.run(`window.confirm = (question) => { window.asked = question; return false }`)
	t.click("#forget")
	t.until(`asked.includes("2 exercises") && ` + stored + ` === "0,1"`)
	t.run(`window.confirm = () => true`)
	t.click("#forget")
	t.until(stored + ` === ""`)
}

// countsHaveTheirBasis reads a player of whose games one is not scanned, though a first pass has found its blunder.
func countsHaveTheirBasis(t tab) {
	const own = `g.id = f.game AND f.in_game AND iif(f.side = 'white', g.white, g.black) = 'Réti,R'`
	t.sql(t, `DELETE FROM scanned_games WHERE game = ?`, queenGame)
	var games, scanned, found, inScanned int
	testkit.Must(fmt.Sscan(t.sql(t, `SELECT count(*), sum(done), sum(n), sum(n * done) FROM (SELECT g.id IN (SELECT game FROM scanned_games) AS done,
		(SELECT count(*) FROM finding_view f WHERE `+own+`) AS n FROM game_view g WHERE 'Réti,R' IN (white, black))`)[0], &games, &scanned, &found, &inScanned))
	t.open("/players?name=Réti,R")
	t.wantTexts("#blunders", []string{fmt.Sprint(found)})
	t.wantTexts("#basis", []string{fmt.Sprintf("A scan has finished %d of the %d games. Those have %d, or %.2f a game. The rest were found in other games.", scanned, games, inScanned, float64(inScanned)/float64(scanned))})
	t.wantText("#scan", `farsight horizon scan --player "Réti,R" --db`)
	t.wantTexts("#by-opening td:nth-child(4)", []string{"1.00"}) // of the one scanned game that has this opening
	t.open("/horizon")
	t.wantText("#basis", t.sql(t, `SELECT count(DISTINCT game) || ' of the database''s ' || (SELECT count(*) FROM games) FROM scanned_games`)[0])
}

// unlikeScoresAreExplained plants a depth at which the blunder, searched alone, scores more than the best move.
func unlikeScoresAreExplained(t tab) {
	id := t.findingIn(t, analysedGame)
	record := testkit.Must(horizon.Load(t.Context(), t.server.opened.DB, testkit.Must(strconv.ParseInt(id, 10, 64))))
	t.sql(t, `UPDATE findings SET curve = json_set(curve, '$[0].best', ?, '$[0].score', -166, '$[0].best_score', 129) WHERE id = ?`, record.Position.SAN(record.Best.Move), id)
	t.open("/horizon/" + id + "?depth=1")
	t.wantText("#at-depth", fmt.Sprintf("it prefers %s, at +1.29. Searched alone, Nf6 scores -1.66. %s", record.Position.SAN(record.Best.Move), horizon.OutscoringReason))
	var terminal strings.Builder
	horizon.Lesson{Record: testkit.Must(horizon.Load(t.Context(), t.server.opened.DB, record.ID))}.Print(&terminal)
	if !strings.Contains(strings.Join(strings.Fields(terminal.String()), " "), "(*) "+horizon.OutscoringReason) {
		t.Errorf("show gives no reason:\n%s", &terminal)
	}
}

// anyMateWillDo plants a finding whose stored score is no mate. A short search sees a mate after Rc5+, and none after Qh1+, which mates too.
func anyMateWillDo(t tab) {
	id := t.findingIn(t, missedMateGame)
	t.sql(t, `UPDATE findings SET fen = '8/8/6K1/1R1Q2n1/r7/8/7P/2k5 w - - 0 1', better = 'b5c5', better_line = 'Rc5+', better_score = 900,
		expected_line = 'h3', played_line = 'h3', curve = '[]', trials = '[]' WHERE id = ?`, id)
	t.open("/horizon/" + id + "?try=true")
	t.typeMove("Qh1+")
	t.wantText("#feedback .good", "works too")
}

func scoresBelongToTheirMoves(t tab) {
	t.open(fmt.Sprint("/games/", analysedGame))
	t.wantTexts("#moves button", []string{"e4+0.30", "e5+0.30", "Bc4+0.10", "Nc6+0.10", "Qh5-0.20", "Nf6??#1", "Qxf7#"})
	t.open(fmt.Sprint("/games/", engineGame, "?ply=7"))
	t.wantTexts("#moves small", t.sql(t, `SELECT printf('%+.2f', score / 100.0) FROM ply_view WHERE game = ? ORDER BY ply`, engineGame))
	t.wantTexts("#score", []string{"+1.10"})
	t.until(`!$("#moves .doubt")`)
}

func onlyPlayedMovesAreBlunders(t tab) {
	t.open(fmt.Sprint("/games/", cleanGame))
	t.wantText("#blunders", "Scanned, none found")
	t.wantText("#others", t.sql(t, `SELECT count(*) FROM finding_view WHERE game = ? AND move = 'Qxd5'`, cleanGame)[0]+" blunder")
	t.until(`!$(".blunder, #moves .bad, #blunders pre")`)
	t.open(fmt.Sprint("/games/", unscannedGame))
	t.wantText("#blunders", "farsight horizon scan")
	t.open(fmt.Sprint("/games/", queenGame))
	t.wantTexts(".blunder", []string{"22... Qd5??"})
	t.click("#analyse")
	t.wantText("#tags", "Réti,R")
	t.wantText("#result", "1-0")
}

// slidersAgree reads a finding that fools its subject, and one that does not.
func slidersAgree(t tab) {
	for _, fooled := range []bool{true, false} {
		row := strings.Fields(t.sql(t, `SELECT id, move, better, iif(fooled, depth, reveal_depth) FROM finding_view WHERE fooled = ? AND stand_in != fooled`, fooled)[0])
		t.open("/horizon/" + row[0])
		best := t.sql(t, `SELECT best FROM finding_depth_view WHERE finding = ? AND depth = CAST(? AS INTEGER)`, row[0], row[3])[0]
		t.wantText("#at-depth", "At depth "+row[3]+" it scores "+row[1])
		t.wantText("#real-moves button", row[1])
		if fooled && best == row[1] {
			t.wantText("#at-depth", "it plays the move")
			t.wantText("#expected-moves button", row[1])
			t.click("#other-line")
		} else {
			t.wantText("#at-depth", "prefers "+best)
			t.wantText("#who", "plays another move")
			t.until(`!$("#cures, #other-line")`)
		}
		t.wantText("#left-title", "The better line")
		t.wantText("#expected-moves button", row[2])
	}
}

func mateNeedsMate(t tab) {
	t.open("/horizon/" + t.findingIn(t, queenGame) + "?try=true")
	t.typeMove("23. Nxd5") // which wins the queen
	t.wantText("#feedback", "Nxd5 is not it. There is a mate in 1.")
	t.typeMove("23.Re8#")
	t.wantText("#feedback .good", "Re8# is right")

	missed := t.findingIn(t, missedMateGame)
	t.open("/horizon/" + missed + "?try=true")
	t.wantText("#prompt", "23. h3 was a blunder. Find the better move")
	t.wantBoard("#board", "h2", "P")
	t.typeMove("h3")
	t.wantText("#feedback", "That is the blunder")
	better := t.sql(t, `SELECT better FROM finding_view WHERE id = ?`, missed)[0]
	t.typeMove("23 " + better)
	t.wantText("#feedback .good", better+" is right")
}

func ticksStay(t tab) {
	t.sql(t, `CREATE TABLE copies AS SELECT * FROM findings, (SELECT key + 100 AS n FROM json_each('[`+strings.Repeat("0,", findingsPerPage)+`0]')) WHERE id = 1`)
	for _, statement := range []string{`UPDATE copies SET id = n, identity = n, fooled = n % 2`, `ALTER TABLE copies DROP COLUMN n`, `INSERT INTO findings SELECT * FROM copies`} {
		t.sql(t, statement)
	}
	order := t.sql(t, `SELECT id FROM findings ORDER BY fooled DESC, id`)
	ticked := []string{order[1], order[findingsPerPage]}
	box := func(id string) string { return fmt.Sprintf(`[name=pick][value="%s"]`, id) }
	t.open("/horizon")
	t.click(box(ticked[0]))
	t.click("[rel=next]")
	t.click(box(ticked[1]))
	t.click("[rel=prev]")
	t.until(fmt.Sprintf(`$(%q).checked && document.querySelectorAll("[name=pick]:checked").length === 1`, box(ticked[0])))
	// The address of the download, without making one.
	t.run(`$("#choice").addEventListener("submit", (event) => {
		event.preventDefault();
		window.sent = event.submitter.getAttribute("formaction") + "?" + new URLSearchParams(new FormData(event.target, event.submitter));
	})`)
	t.click("[name=format][value=epd]")
	t.until("window.sent")
	lines := strings.Split(strings.TrimSpace(t.want(t, t.eval("window.sent"), 200)), "\n")
	if len(lines) != 2 || !strings.Contains(lines[0], " "+ticked[0]+`"`) || !strings.Contains(lines[1], " "+ticked[1]+`"`) {
		t.Errorf("ticked %v, got %q", ticked, lines)
	}
	// A filter that is chosen, and not yet applied, wins over the ticks too.
	t.click("[name=motif][value=haste]")
	t.wantText("#ticked", "the new filter")
	t.click("[name=format][value=epd]")
	t.until(`sent.includes("motif=haste") && !sent.includes("pick")`)
	t.open("/horizon?fooled=true")
	t.click("#drill")
	t.wantText("#tally", "of 1 solved")
	t.until(`!location.search.includes("pick")`)
	t.want(t, "/drill?motif=haste&pick="+ticked[0], 200, "No finding fits")
	t.open("/horizon")
	t.wantText("#ticked", "The 2 ticked")
	t.click("#untick")
	t.until(`!$("[name=pick]:checked")`)
}

func viewsFitAPhone(t tab, views ...string) {
	t.do(chromedp.EmulateViewport(360, 740))
	defer t.do(chromedp.EmulateViewport(1280, 900))
	for _, address := range views {
		t.open(address)
		// Nothing may reach beyond the screen or its card, unless it scrolls there.
		t.until(`document.documentElement.scrollWidth <= 360 && document.title.endsWith("Farsight") &&
			[...document.querySelectorAll(".card:not(.scroll, .panel), .top nav")].every((card) => card.scrollWidth <= card.clientWidth + 1)`)
	}
}

var peoplesViews = []string{
	"/players", "/players?name=" + url.QueryEscape("Réti,R"), "/games?fen=" + url.QueryEscape(framesOf(randomGame(0, 1).Start, nil)[0].FEN),
	fmt.Sprint("/games/", engineGame), "/drill",
}

// inSight waits for elements to be on the screen together, without scrolling.
func (t tab) inSight(width, height int64, address string, selectors ...string) {
	t.Helper()
	t.do(chromedp.EmulateViewport(width, height))
	defer t.do(chromedp.EmulateViewport(1280, 900))
	t.open(address)
	for _, selector := range selectors {
		t.until(fmt.Sprintf(`((box) => box.height > 0 && box.top >= 0 && box.bottom <= innerHeight)($(%q).getBoundingClientRect())`, selector))
	}
}

func controlsStayWithTheirPictures(t tab) {
	t.inSight(1366, 657, "/tree", "#drawing svg", "#forward", "#slider")
	t.inSight(1366, 657, "/tree?branching=2&depth=5", "#drawing", "#forward")
	t.inSight(1366, 657, "/analyse?moves=f3+e5+g4+Qh4&formula=our.rooks", "#board", "#formula", "#formula-counts", "#pgn", "#forward")
	t.inSight(1366, 657, "/horizon/"+t.findingIn(t, queenGame), "#real-board", "#forward", "#depth")
	t.inSight(1366, 657, "/drill", "#board", "#prompt", "#next", "#move")
	t.inSight(360, 660, "/drill", "#prompt", "#board")
}
