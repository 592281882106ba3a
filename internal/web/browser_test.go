package web

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/testkit"
)

// TestBrowser drives every view in one Chromium.
func TestBrowser(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	browser, s := startBrowser(t), newSite(t)
	run := func(name string, drive func(tab)) {
		t.Run(name, func(t *testing.T) {
			reader := tab{t, browser, s}
			reader.watchConsole(strings.HasSuffix(name, "refused"))
			drive(reader)
		})
	}
	empty := tab{t, browser, s}
	empty.open("/")
	empty.wantText("main", "farsight train")
	db := s.fill(t)
	empty.wantText("h1", "Training")
	run("finding", stepThroughFinding)
	run("puzzle", solvePuzzle)
	run("games", searchAndReplay)
	run("weights", chosenWeightsAreUsed)
	run("back to a fit", backFindsTheFit)
	run("refit", aRefitGoesOn)
	run("pasted game", aPastedGameIsKept)
	run("one box, and an empty one refused", oneBoxTakesAnything)
	run("slip", aSlipIsMended)
	run("slow click", aSlowClickPlaysItsLine)
	run("review", aGameIsReviewed)
	run("review refused", aReviewYields)
	run("engine lines", engineLinesAreTheEngines)
	run("search refused", failuresAreShown)
	run("text refused", refusedTextStays)
	run("formula refused", typeFormula)
	run("mate", playToMate)
	run("depth", playTellsItsDepth)
	run("two people", playSpecialMoves)
	run("tree", reorderTree)
	run("large tree", treeAgreesWithItsAddress)
	run("tree before its search", theTreeKeepsItsSecrets)
	run("sweeps", func(t tab) { sweepsAreShown(t, db) })
	run("phone", func(t tab) {
		viewsFitAPhone(t, "/training", "/horizon?motif=exchange", "/horizon/1", "/weights?group=mobility&weights=1&against=default", "/analyse?game=1&ply=0", "/play", "/tree", "/tuning", "/rates")
	})
	run("ticks", ticksStay)
	run("doubts", func(t tab) { doubtsMarkTheMoveAtFault(t, db) })
	run("repetition", func(t tab) { aGameGoesOnPastARepetition(t, db) })
	run("position", func(t tab) { aSearchByPositionIsExact(t, db) })
	run("comparison", func(t tab) { weightsAgreeWithTheTerminal(t, db) })
	run("training", func(t tab) { trainingIsLive(t, db) })

	s = newSite(t)
	s.fillWithPeople(t)
	s.wantNoWrite(t)
	run("player", studyAPlayer)
	run("scores", scoresBelongToTheirMoves)
	run("blunders", onlyPlayedMovesAreBlunders)
	run("slider", slidersAgree)
	run("stored game reviewed", aStoredGameIsReviewedAsItWasScanned)
	run("exercises", mateNeedsMate)
	run("people on a phone", func(t tab) { viewsFitAPhone(t, peoplesViews...) })
	run("miss", aMissStays)
	run("small screens", controlsStayWithTheirPictures)
	run("theme", themeIsKept)

	s = newSite(t)
	s.fillForBlame(t)
	s.wantNoWrite(t)
	run("second blame", aSecondBlameShowsTheFirst)
	run("blame", aPlantedFaultIsBlamed)

	s = newSite(t) // whose database the rest change
	s.fillWithPeople(t)
	run("basis", countsHaveTheirBasis)
	run("unlike scores", unlikeScoresAreExplained)
	run("second mate", anyMateWillDo)
	db = testkit.Must(store.Open(t.Context(), s.path, store.ReadWrite))
	defer db.Close()
	run("outcome", func(t tab) { trainingTellsItsOutcome(t, db) })
	run("tuning", func(t tab) { tuningAgreesWithTheTerminal(t, db) })
}

// wantNoWrite fails a test at whose end the database is not as it is now.
func (s *site) wantNoWrite(t *testing.T) {
	before := testkit.Must(os.ReadFile(s.path))
	t.Cleanup(func() {
		if log, _ := os.ReadFile(s.path + "-wal"); len(log) > 0 || !bytes.Equal(before, testkit.Must(os.ReadFile(s.path))) {
			t.Error("the page wrote to the database")
		}
	})
}

func stepThroughFinding(t tab) {
	const queenIsLost = `$("#real-board [data-letter=q]") && !$("#real-board [data-letter=Q]")`
	t.open("/horizon")
	t.click("[name=motif][value=haste]")
	t.click("#filter")
	t.wantText("main", "No finding fits")
	t.click("[name=motif][value=exchange]")
	t.click("#filter")
	t.wantAddress("motif=exchange&motif=haste")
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
	t.wantTexts("#moves small", t.sql(t, `SELECT printf('%+.2f', score / 100.0) FROM ply_view WHERE game = 1 ORDER BY ply`))
	t.click("#graph")
	t.wantText("#moves [aria-current]", "Nc6")
	t.click("#similar")
	t.wantText(".games", "3. a3")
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
	t.open("/play?opponent=person&fen=rk6/p7/8/8/8/8/P7/5KR1+w+Kq+-")
	t.drag("f1g1")
	t.wantBoard("#board", "g1", "K", "f1", "R")
	t.move("b8a8")
	t.wantBoard("#board", "c8", "k", "d8", "r", "a8", ".", "b8", ".")
	t.wantText("#moves", "O-O-O")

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
