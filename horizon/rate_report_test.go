package horizon

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

func TestRateReportAsJSON(t *testing.T) {
	erring := SubjectRate{Blunders: Frequency{Count: 4}}
	report := RateReport{Seed: 7, Matches: []SubjectElo{{Subject: 2, Base: 0}}, Rates: Rates{
		Subjects:    []SubjectRate{erring, {}, erring},
		Comparisons: []Comparison{{Subject: 1}, {Subject: 2, Ratio: 1, RatioLow: 0.5, RatioHigh: 2}, {Subject: 2, Base: 1}},
	}}
	got := string(testkit.Must(json.Marshal(report)))
	for _, want := range []string{
		`"seed":"7"`, `"matches":[{"subject":3,"base":1,`,
		`{"subject":2,"base":1,"difference":0,"error":0,"p":0,"ratio":0,"ratio_low":null,"ratio_high":null,"loss_ratio":null,`,
		`{"subject":3,"base":1,"difference":0,"error":0,"p":0,"ratio":1,"ratio_low":0.5,"ratio_high":2,"loss_ratio":null,`,
		`{"subject":3,"base":2,"difference":0,"error":0,"p":0,"ratio":null,"ratio_low":null,"ratio_high":null,"loss_ratio":null,`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}
