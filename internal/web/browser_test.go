package web

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/farsight/farsight/data/store"
)

// TestBrowser drives every view in one Chromium.
func TestBrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("the browser is slow")
	}
	s := newSite(t)
	browser := startBrowser(t)
	run := func(name string, drive func(tab)) {
		t.Run(name, func(t *testing.T) {
			reader := tab{t, browser, s.URL}
			reader.watchConsole()
			drive(reader)
		})
	}
	empty := tab{t, browser, s.URL}
	empty.open("/")
	empty.wantText("main", "farsight train")
	db := s.fill(t)
	run("training", func(t tab) {
		t.until(`document.querySelectorAll(".chart").length === 3`)
		for _, figure := range []string{"0.09000", "+120 ± 30", "77 (68-86)"} {
			t.wantText("table", figure)
		}
		check(t, db.SaveGeneration(t.Context(), store.Generation{Run: 1, Number: 2, Elo: 45, EloError: 20}, nil))
		t.wantText("table", "+45 ± 20")
	})
	run("finding", stepThroughFinding)
	run("puzzle", solvePuzzle)
	run("games", searchAndReplay)
	run("weights", compareWeights)
	run("analyse", analysePosition)
	run("mate", playToMate)
	run("two people", playSpecialMoves)
	run("tree", reorderTree)
	run("phone", func(t tab) {
		t.do(chromedp.EmulateViewport(360, 740))
		for _, address := range []string{"/training", "/horizon", "/horizon/1", "/games", "/games/1", "/weights?group=mobility", "/analyse", "/play", "/tree"} {
			t.open(address)
			t.until("document.documentElement.scrollWidth <= 360 && document.title.endsWith('Farsight')")
		}
		t.click("#theme")
		t.open("/tree")
		t.until(`getComputedStyle(document.body).backgroundColor === "rgb(22, 21, 18)"`)
	})
}

func stepThroughFinding(t tab) {
	const queenIsLost = `$("#real-board [data-letter=q]") && !$("#real-board [data-letter=Q]")`
	t.open("/horizon")
	t.click("[name=kind][value=haste]")
	t.click("#filter")
	t.wantText("main", "No finding fits")
	t.click("[name=kind][value=exchange]")
	t.click("#filter")
	t.wantAddress("kind=exchange&kind=haste")
	t.click(".gallery img")
	t.wantText("#at-depth", "At depth 1 it scores Qxh7 at +1.00")
	t.press(kb.ArrowRight + kb.ArrowRight)
	t.wantBoard("#expected-board", "h7", "Q", "h5", ".")
	t.until(queenIsLost)
	t.do(chromedp.Focus(chromedp.CSS("#depth")))
	t.press(kb.End)
	t.wantText("#at-depth", "It sees the blunder")
	t.wantAddress("ply=2&depth=")
	t.do(chromedp.Reload())
	t.until(queenIsLost)
	t.wantText("#at-depth", "It sees the blunder")
	t.wantText("#cures", "with quiescence it plays")
}

func solvePuzzle(t tab) {
	t.open("/horizon/1?try=true")
	t.click("#hint")
	t.wantText("#feedback", "move the piece on")
	t.drag("a7a6")
	t.wantText("#feedback", "a6 is not it")
	t.drag("h8h7")
	t.wantText("#feedback:has(.good)", "Rxh7")
}

func searchAndReplay(t tab) {
	t.open("/games")
	t.click("[name=player]")
	t.press("<script>" + kb.Enter)
	t.until(`$("#total").textContent === "1"`)
	t.click(".games a")
	t.wantText("h1", hostileName)
	t.press(kb.End + kb.ArrowLeft + "f")
	t.wantBoard("#board", "h7", "Q", "e8", "k")
	t.wantText("#moves [aria-current]", "Qxh7??")
	t.wantAddress("ply=7&side=black")
	t.click("#graph")
	t.wantText("#moves [aria-current]", "Nc6")
	t.click("#similar")
	t.wantText(".games", "3. a3")
}

func compareWeights(t tab) {
	t.open("/weights?weights=1&against=material")
	t.wantText("#comparison", "100 → 123")
	t.click(".tabs a[href*=pins]")
	t.wantText("#pin_to_king", "An enemy pinned to its king")
	t.click("#estimate")
	t.wantText("main", "one standard error")
}

func analysePosition(t tab) {
	t.open("/analyse")
	t.click("#fen")
	t.press("6k1/5ppp/8/8/8/8/8/R3K3 w - -" + kb.Enter)
	t.wantText("#lines", "1. Ra8#")
	t.wantText("#score", "#1")
	t.click("#engine")
	t.click("#pgn")
	t.press("1. e4 e5 2. Nf3 d6 3. Bb5+ Nc6")
	t.click("#paste button")
	t.wantText("#marks", "pins the knight on c6 to the king")
	t.until(`$(".arrows circle.tone-pin") && $("#terms [data-group=pins]")`)
	t.press(kb.ArrowLeft)
	t.wantBoard("#board", "c6", ".")
	t.press("m" + kb.Backspace + "c6" + kb.Enter) // chromedp types even a key that the page has taken
	t.wantBoard("#board", "c6", "p")
	t.click("#moves > button:last-of-type")
	t.wantBoard("#board", "c6", "n")
}

// playToMate mates with two rooks, wherever the machine's king goes.
func playToMate(t tab) {
	t.open("/play?opponent=alphabeta&depth=2&fen=8/7k/R7/8/8/8/8/1R2K3+w+-+-")
	t.drag("b1b7")
	t.until(`$("#moves").querySelectorAll("button").length === 2`)
	t.click("#undo")
	t.wantBoard("#board", "b1", "R", "h7", "k")
	t.move("b1b7", "a6a8")
	t.wantText("#status", "White wins by checkmate")
	t.until(`!$(".movable")`)
}

func playSpecialMoves(t tab) {
	t.open("/play?opponent=person&fen=4k3/1P1p4/8/4P3/8/8/8/4K2R+w+K+-")
	t.move("e1g1", "d7d5", "e5d6", "e8d7", "b7b8")
	t.click(`.promotion [alt="white knight"]`)
	t.wantBoard("#board", "g1", "K", "f1", "R", "d6", "P", "d5", ".", "b8", "N")
	t.wantText("#status", "Check. Black to move")
	t.click("#resign")
	t.wantAddress("end=black-resigns")
	t.do(chromedp.Reload())
	t.wantText("#status", "White wins by resignation")
	t.wantText("#moves", "b8=N+")
}

func reorderTree(t tab) {
	t.open("/tree?tree=[[2,7],[5,6]]&step=0")
	t.wantText("#visited", "4")
	t.press(kb.ArrowRight + kb.ArrowRight + kb.ArrowRight)
	t.wantText("#step", "Node 1.1: leaf 2")
	t.click(`g[data-node="2"] rect`)
	t.wantText("#visited", "3")
	t.wantText("g.pruned", "7")
}
