package web

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/testkit"
)

const mainMoves = "#moves > button"

func oneBoxTakesAnything(t tab) {
	const fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 9"
	t.open("/analyse?moves=f3+e5+g4+Qh4")
	t.click("#engine")
	t.paste(fen)
	t.wantTexts("#fen", []string{fen})
	t.paste(fen + "\n9. Kd2 h6 1-0 {Black lost on time}")
	t.wantTexts(mainMoves+", .comment, #result", []string{"Kd2", "h6", "Black lost on time", "1-0"})
	t.put("#pgn", " ")
	t.press(kb.Backspace + kb.Enter)
	t.wantText("#pgn-fault", "paste a FEN")
	t.wantTexts(mainMoves, []string{"Kd2", "h6"})
	t.run(`$("#pgn").value = "1. e4 {" + "x".repeat(300000) + "}"; $("#paste").requestSubmit()`)
	t.wantText("#pgn-fault", "The text is too long for this page")
	t.run("history.back()")
	t.wantTexts("#fen", []string{fen})
	t.run("history.back()")
	t.wantTexts(mainMoves, []string{"f3", "e5", "g4", "Qh4#"})
	t.run("history.go(2)")
	t.wantTexts(mainMoves+", .comment", []string{"Kd2", "h6", "Black lost on time"})
}

func aSlipIsMended(t tab) {
	t.open("/analyse?moves=e4+e6&ply=1")
	t.click("#engine")
	t.typeMove("e5")
	t.wantText(".variation", "e5")
	t.click("#promote")
	t.wantTexts(mainMoves, []string{"e4", "e5"})
	t.click(".variation button")
	t.wantBoard("#board", "e6", "p")
	t.click("#delete")
	t.until(`!$(".variation")`)
	if got := t.linked("#download"); !strings.Contains(got, "\n1. e4 e5 *") {
		t.Errorf("the download is\n%s", got)
	}
	t.run("history.back()")
	t.wantTexts(".variation", []string{"1... e6"})
}

func aGameGoesOnPastARepetition(t tab, db *store.DB) {
	const shuffle = "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8"
	id := addGames(t, db, data.Game{Start: board.Start(), Moves: movesOf(shuffle + " e4"), Result: board.WhiteWins})[0]
	t.open("/analyse?ply=8&game=" + id)
	t.wantText("#depth", "Depth")
	t.until(`$("#ending").hidden`)
	t.wantTexts("#result", t.sql(t, `SELECT result FROM game_view WHERE id = ?`, id))
	t.open("/games?from=" + id)
	t.wantText(".games a", "Unnamed players")

	t.open("/analyse?moves=" + url.QueryEscape(shuffle))
	t.wantText("#ending", "Draw by repetition")
	t.click("#engine")
	t.typeMove("e4")
	t.wantTexts(mainMoves, strings.Fields(shuffle+" e4"))
	t.until(`$("#ending").hidden && $("#result").hidden`)
}

// addGames stores games as a new run, and returns their ids.
func addGames(t tab, db *store.DB, games ...data.Game) []string {
	w, run := db.NewWriter(), testkit.Must(db.AddRun(t.Context(), store.ImportRun, 0, nil)).ID
	for i, game := range games {
		check(t, w.Add(&store.Game{Run: run, Index: i, Game: game}))
	}
	check(t, w.Close())
	return t.sql(t, `SELECT id FROM games WHERE run = ? ORDER BY id`, run)
}

// aSearchByPositionIsExact has two positions whose hashes agree in all the bits that the index keeps.
func aSearchByPositionIsExact(t tab, db *store.DB) {
	twins := []string{"rn3b2/p3k2n/1p4pr/2p2pP1/bB1p2pP/4P3/2P1B3/1R1QK1NR w - - 0 28", "1Qq1n3/5k1B/rp5p/p3p3/7P/2p2N2/5K1R/R4b2 b - - 3 56"}
	for i, fen := range twins {
		addGames(t, db, data.Game{Start: testkit.Must(board.ParseFEN(fen)), Result: board.Draw})
		check(t, t.server.opened.finder.IndexPositions(t.Context()))
		t.open("/games?fen=" + url.QueryEscape(twins[1]))
		t.wantTexts("#total", []string{fmt.Sprint(i)})
	}
	t.wantTexts(".games td:first-child", t.sql(t, `SELECT id FROM games WHERE start_fen = ?`, twins[1]))
}

// aSlowClickPlaysItsLine holds the mouse down while the engine's lines are drawn anew.
func aSlowClickPlaysItsLine(t tab) {
	const line = "#lines button:nth-child(2)"
	t.open("/analyse")
	t.wantText(line, "1. ")
	t.run(`addEventListener("pointerdown", () => {
		window.pressed = $("` + line + `").textContent.split(" ")[1];
		new MutationObserver(() => (window.redrawn = true)).observe($("#lines"), {childList: true, subtree: true});
		$("#engine").dispatchEvent(new Event("change"));
	})`)
	x, y := t.middle(line)
	t.do(chromedp.MouseEvent("mousePressed", x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	t.until(`window.redrawn && !$("` + line + `").hidden`)
	t.do(chromedp.MouseEvent("mouseReleased", x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	t.wantTexts(mainMoves, []string{t.eval("pressed")})
}

func theTreeKeepsItsSecrets(t tab) {
	t.open("/tree?algo=minimax&step=3")
	t.until(`$("#window").textContent.startsWith("step 3") && !$("#drawing").textContent.includes("α")`)
	t.open("/tree?tree=[[[15,16]],[[12,13],[14,19]]]&step=0")
	t.until(`new Set(["2.1", "2.2"].map((name) => {
		const [box, edge] = [$("g[data-node='" + name + "'] rect"), $("line[data-node='" + name + "']")];
		const looks = [box, edge].map((part) => getComputedStyle(part)).flatMap((style) => [style.fill, style.stroke, style.strokeDasharray, style.strokeWidth]);
		return [box.getAttribute("width"), edge.getAttribute("y2"), ...looks].join();
	})).size === 1 && getComputedStyle($("#visited")).visibility === "hidden"`)
	t.press(kb.End)
	t.until(`$("g[data-node='2.2'].pruned") && !$("g[data-node='2.1'].pruned") && $("#window").textContent.includes("α")`)
}
