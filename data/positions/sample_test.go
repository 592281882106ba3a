package positions

import (
	"errors"
	"strings"
	"testing"
)

func TestASortedSetTooLongToHoldIsRefused(t *testing.T) {
	const fen = "4k3/8/8/8/8/6P1/2P5/4K3 w - - 0 1"
	text := "fen,white_result\n" + strings.Repeat(fen+",1\n", 1000) + strings.Repeat(fen+",0\n", 40_000) + fen + ",-1\n"
	r, err := NewReader(strings.NewReader(text), "set", Options{})
	if err != nil || r.layout.scale != signedScale {
		t.Fatalf("with room to hold it: %v", err)
	}
	r, err = newReader(strings.NewReader(text), "set", Options{}, firstSample+1)
	if err == nil {
		err = r.Each(t.Context(), func(Example) error { return nil })
	}
	if !errors.Is(err, errSorted) || !strings.HasPrefix(err.Error(), "set:41002: ") {
		t.Errorf("got %v", err)
	}
}
