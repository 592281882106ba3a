package report

import (
	"strings"
	"testing"
)

func TestLayout(t *testing.T) {
	table := NewTable("<Name", "Games", "<Note")
	table.Add("Réti", 7, "a\x1b[2Jb")
	table.Add("Nimzowitsch", 123456)
	var text strings.Builder
	table.Write(&text, "> ")
	const want = "> Name          Games  Note\n> Réti              7  a [2Jb\n> Nimzowitsch  123456\n"
	if text.String() != want {
		t.Errorf("got\n%swant\n%s", &text, want)
	}
}
