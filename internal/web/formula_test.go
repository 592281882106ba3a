package web

import (
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const facingFEN = "1r2k3/8/8/8/8/8/1P2P3/1K2R3 w - - 0 1"

func TestAFormulaIsCountedOrRefusedWithItsColumn(t *testing.T) {
	s := newSite(t)
	address := func(formula string) string {
		return "/api/formula?" + url.Values{"fen": {facingFEN}, "formula": {formula}}.Encode()
	}
	s.want(t, address("our.men & files(their.king)"), 200, `"counts":[2,1]`, `"squares":[["e1","e2"],["b8"]]`)
	s.want(t, address("distance(our.king, their.rooks)"), 200, `"counts":[7,7]`)
	s.want(t, address(" our.rooks & fiels(their.king)"), 400, "Column 14", "did you mean files?")
	s.want(t, address(strings.Repeat("^", 5000)), 400, "the limit is 1000")
	s.want(t, address(""), 400, "empty")
}

func typeFormula(t tab) {
	t.open("/analyse?" + url.Values{"fen": {facingFEN}, "formula": {"our.rooks"}}.Encode())
	t.wantText("#formula-counts", "White 1: e1")
	t.do(chromedp.Focus(chromedp.CSS("#formula")))
	t.press(kb.End + " & <b>")
	t.wantText("#formula-fault", "Column 13")
	t.press(strings.Repeat(kb.Backspace, 3) + "fileB")
	t.until(`$(".square.counted-black")?.dataset.square === "b8" && !$(".square.counted-white") && $("#formula-fault").hidden`)
	t.wantAddress("fileB")
	t.move("e1d1", "b8c8")
	t.wantText("#formula-counts", "Black 0")
}
