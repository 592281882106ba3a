package uci

import (
	"fmt"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

const wdlOption = "UCI_ShowWDL"

// formatWDL writes " wdl W D L" for a score in a position, or nothing if that is nil.
func formatWDL(p *board.Position, score eval.Score) string {
	if p == nil {
		return ""
	}
	win, draw, loss := ShippedWDL().PerMille(p, score)
	return fmt.Sprintf(" wdl %d %d %d", win, draw, loss)
}
