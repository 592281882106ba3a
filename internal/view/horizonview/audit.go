package horizonview

import (
	"fmt"
	"io"

	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/view/texttable"
)

// FindingsAudit writes what a second referee made of the findings.
func FindingsAudit(w io.Writer, audit horizon.FindingsAudit, referee string) {
	fmt.Fprintf(w, "%s confirms %d of %d findings: %s.\nRejected: %v\n",
		referee, audit.Confirmed.Count, audit.Findings, Percent(audit.Confirmed), audit.Rejected)
}

// FilterAudit writes what a scan's filter lets through.
func FilterAudit(w io.Writer, audit horizon.FilterAudit) {
	fmt.Fprintf(w, "Of %d moves in %s, the filter passes %d: %s.\nOf %d blunders, it keeps %d: %s.\n",
		audit.Positions, texttable.Counted(audit.Games, "game"), audit.Passed.Count, Percent(audit.Passed),
		audit.Blunders, audit.Kept.Count, Percent(audit.Kept))
}

// Calibration writes how well two referees can agree.
func Calibration(w io.Writer, c horizon.Calibration, referee, standard string) {
	fmt.Fprintf(w, "With --referee-k %.2f, %s agrees with %s on %d positions, to %.3f of expected score (root mean square).\n",
		c.K, referee, standard, c.Positions, c.Residual)
}
