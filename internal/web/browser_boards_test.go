package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/lab"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/search/classic"
)

const (
	pastedTags  = "[Event \"Club <b>night</b>\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"Ann\"]\n[Black \"Bo\"]\n[Result \"0-1\"]\n\n"
	pastedMoves = "1. e4 {Best by test} 1... e5 (1... c5 2. Nf3 (2. c3 $5) 2... d6) 2. Nf3 d6 3. Bb5+ Nc6 0-1"
)

// wantGame compares the download of the analysis board, whatever its line breaks.
func (t tab) wantGame(want string) {
	t.Helper()
	if got := t.linked("#download"); !slices.Equal(strings.Fields(got), strings.Fields(want)) {
		t.Errorf("the download is\n%s\nwant\n%s", got, want)
	}
}

func aPastedGameIsKept(t tab) {
	t.open("/analyse")
	t.click("#engine")
	t.paste(pastedTags + pastedMoves)
	t.wantText("#marks", "pins the knight on c6 to the king")
	t.until(`$(".arrows circle.tone-pin") && $("#terms [data-group=pins]")`)
	t.wantTexts("#tags dd, #result, .comment", []string{"Best by test", "0-1", "Ann", "Bo", "Club <b>night</b>"})
	t.wantGame(pastedTags + pastedMoves)
	t.click(".variation .variation button")
	t.wantBoard("#board", "c3", "P", "c5", "p")
	t.wantTexts("#moves [aria-current]", []string{"2. c3!?"})
	t.click("#moves > button:last-of-type")
	t.wantBoard("#board", "c6", "n")
	t.press(kb.ArrowLeft)
	t.wantBoard("#board", "c6", ".")
	t.typeMove("3... c6")
	t.wantAddress("c7c6")
	t.do(chromedp.Reload())
	t.wantTexts("#moves [aria-current]", []string{"3... c6"})
	t.wantGame(pastedTags + strings.Replace(pastedMoves, "Nc6", "Nc6 (3... c6)", 1))
}

func engineLinesAreTheEngines(t tab) {
	const depth, fen = 5, "r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/2N2N2/PPPP1PPP/R1BQK2R w KQkq - 6 5"
	p, found := testkit.Must(board.ParseFEN(fen)), []search.Result{}
	testkit.Must(search.New(search.Options{}).Search(t.Context(), board.NewGame(p), search.Request{
		Limit: search.Limit{Depth: depth}, Lines: analysisLines, Progress: func(line search.Result) { found = append(found, line) },
	}))
	var want []string
	for lines := range slices.Chunk(found, analysisLines) {
		slices.SortStableFunc(lines, func(a, b search.Result) int { return cmp.Compare(b.Score, a.Score) })
		for _, line := range lines {
			want = append(want, fmt.Sprintf("%v5. %s", line.Score, p.SAN(line.Move)))
		}
	}
	t.open("/analyse?moves=f3+e5+g4+Qh4")
	t.run(`window.seen = []; new MutationObserver((changes) => changes.forEach((change) =>
		change.addedNodes.forEach((line) => seen.push(line.textContent.split(" ").slice(0, 2).join(" "))))).observe($("#lines"), {childList: true, subtree: true})`)
	t.enter("#pgn", fen)
	t.until(fmt.Sprint("seen.length >= ", len(want)))
	if got := t.eval(fmt.Sprintf("seen.slice(0, %d).join()", len(want))); got != strings.Join(want, ",") {
		t.Errorf("the lines were\n%s, want\n%s", got, strings.Join(want, ","))
	}
}

func failuresAreShown(t tab) {
	t.open("/analyse?fen=6k1/5ppp/8/8/8/8/8/R3K3+w+-+-")
	t.wantText("#lines", "1. Ra8#")
	t.wantText("#score", "#1")
	t.click("#engine")
	check(t, t.server.searches.Acquire(t.Context(), maxSearches))
	t.click("#engine")
	t.wantText("#lines", "busy")
	t.wantTexts("#score", []string{"–"})
	t.open("/play?side=black&depth=1")
	t.wantText("#status", "No move came")
	t.server.searches.Release(maxSearches)
	t.click("#retry")
	t.wantText("#status", "Your move")
}

func refusedTextStays(t tab) {
	const kingless, epd = "8/8/8/8/8/8/8/R3K3 w - -", `6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id "mate"; hmvc 3; fmvn 41;`
	_, refusal := board.ParseFEN(kingless)
	t.open("/analyse?moves=f3+e5+g4+Qh4")
	t.enter("#pgn", kingless)
	t.wantText("#pgn-fault", refusal.Error())
	t.until(fmt.Sprintf(`$("#pgn").value.trim() === %q`, kingless))
	t.typeMove("Ke9")
	t.until(`$("#move").value === "Ke9" && !$("#alert").hidden`)
	t.click("#engine")
	t.enter("#pgn", epd)
	t.until(`$("#board").dataset.fen === "6k1/5ppp/8/8/8/8/8/R3K3 w - - 3 41" && $("#pgn-fault").hidden`)
	t.wantText(".comment", `id "mate"`)
	t.open("/games")
	t.enter("[name=fen]", kingless)
	t.wantText("#fault", refusal.Error())
	t.until(fmt.Sprintf(`$("[name=fen]").value === %q`, kingless))
}

// playTellsItsDepth asks for a depth that no machine reaches.
func playTellsItsDepth(t tab) {
	t.open("/play?opponent=minimax&depth=30&quiescence=false")
	t.run(`const plain = fetch; window.fetch = async (...request) => {
		const response = await plain(...request);
		if (request[0] === "/api/move") window.answered = await response.clone().json();
		return response;
	}`)
	t.typeMove("1. e4")
	t.until("window.answered !== undefined")
	var depth, nodes int
	testkit.Must(fmt.Sscan(t.eval(`answered.depth + " " + answered.nodes`), &depth, &nodes))
	t.wantText("#reached", fmt.Sprintf("reached depth %d, short of 30", depth))
	if leaves := int(board.NewGame(board.Start(), movesOf("e4")...).Position().Perft(depth)); nodes < leaves {
		t.Errorf("depth %d has %d leaves, and minimax saw %d nodes", depth, leaves, nodes)
	}
	if shown := t.eval(`$(".players").textContent`) + t.linked("#download"); strings.Contains(shown, "30") {
		t.Errorf("the depth that was asked for is claimed: %s", shown)
	}
}

func treeAgreesWithItsAddress(t tab) {
	t.open("/tree?tree=[1,2,3]")
	t.click(`g[data-node="3"] rect`)
	t.until(`$("[name=tree]").value === "[1,3,2]"`)
	t.run("history.back()")
	t.until(`$("[name=tree]").value === "[1,2,3]"`)
	t.click(`g[data-node="2"] rect`)
	t.until(`$("[name=tree]").value === "[2,1,3]" && new URLSearchParams(location.search).get("tree") === "[2,1,3]"`)

	t.open("/tree?tree=[[2,7],[5,6],[9,1]]")
	t.click(`g[data-node="3.2"] rect`)
	t.until(`$("[name=tree]").value === "[[2,7],[5,6],[1,9]]"`)
	addressed := testkit.Must(lab.ParseTree(t.eval(`new URLSearchParams(location.search).get("tree")`)))
	searched := testkit.Must(lab.SearchTree(addressed, lab.Options{Algorithm: classic.AlphaBeta, Order: lab.Orders()[0]}))
	t.wantTexts(".summary b", []string{fmt.Sprint(searched.Value), fmt.Sprint(len(searched.Visited))})

	t.open("/tree?branching=4&depth=4&algo=minimax&step=500")
	const isInSight = `((node) => node.left > 0 && node.right < innerWidth && node.height > 20)($("g.current rect").getBoundingClientRect())`
	t.until(isInSight + ` && $("#drawing").scrollLeft > innerWidth`)
	t.press(kb.Home + kb.ArrowRight + kb.ArrowRight)
	t.until(isInSight + ` && $("#step").textContent.startsWith("Node 1:")`)
	t.click("#whole")
	t.until(`$("#drawing").scrollWidth <= $("#drawing").clientWidth`)
}
