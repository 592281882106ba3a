package horizon

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/report"
)

// ScanTotals counts the work of one call of [Scan].
type ScanTotals struct {
	Games     int `json:"games"`
	GamesLeft int `json:"games_left"`
	// Skimmed moves went to the referee first, because the score plunges after them.
	Skimmed int `json:"skimmed"`
	// Positions went through the filter.
	Positions int `json:"positions"`
	// Candidates passed the filter, and Findings were confirmed and stored. Fooled counts those that fool their subject.
	Candidates int `json:"candidates"`
	Findings   int `json:"findings"`
	Fooled     int `json:"fooled"`
	// Sampled counts the blunders of the games that were judged in full, new or not. Only these are a
	// fair sample, so only they are divided by motif and, if they fool their subject, by class and cause.
	Sampled int           `json:"sampled"`
	Motifs  map[Motif]int `json:"motifs"`
	Classes map[Class]int `json:"classes"`
	Causes  map[Cause]int `json:"causes"`
	// StandIns counts the findings in the games of unknown players, for whom a subject stood in.
	StandIns int `json:"stand_ins"`
	// Engines are those other engines whose self-play was scanned with the stand-in.
	Engines []PlayedEngine `json:"engines"`
	// Updated counts the stale findings whose subject was asked again.
	Updated int `json:"updated"`
	// Stale counts those that stay stale, by what they lack, such as "the subject old.json,depth=2".
	Stale map[string]int `json:"stale"`
	// Renamed counts the stored findings to which newer rules gave another motif.
	Renamed int     `json:"renamed"`
	Seconds float64 `json:"seconds"`
}

func (t *ScanTotals) addNew(r *Record) {
	t.Findings++
	if r.StandIn {
		t.StandIns++
	}
	if r.Fooled {
		t.Fooled++
	}
}

// addGame counts a game that was judged in full, with all its findings.
func (t *ScanTotals) addGame(findings []*store.Finding, minLoss float64) {
	t.Games++
	t.GamesLeft--
	for _, f := range findings {
		if f.Loss < minLoss {
			continue
		}
		t.Sampled++
		t.Motifs[Motif(f.Motif)]++
		if f.Fooled {
			t.Classes[Class(f.Class)]++
			t.Causes[Cause(f.Cause)]++
		}
	}
}

// Print sums up a scan.
func (t *ScanTotals) Print(w io.Writer) {
	if t.Skimmed > 0 {
		fmt.Fprintf(w, "Moves judged first, because the score plunges after them: %d\n", t.Skimmed)
	}
	fmt.Fprintf(w, "Games judged in full: %d, with %d left", t.Games, t.GamesLeft)
	if t.Positions > 0 {
		fmt.Fprintf(w, "; %d of %d moves looked doubtful and went to the referee", t.Candidates, t.Positions)
	}
	if t.Updated > 0 {
		fmt.Fprintf(w, "\nFindings of another version, brought up to date: %d", t.Updated)
	}
	for _, missing := range slices.Sorted(maps.Keys(t.Stale)) {
		fmt.Fprintf(w, "\nFindings of another version that wait for %s: %d", report.Printable(missing), t.Stale[missing])
	}
	if t.Renamed > 0 {
		fmt.Fprintf(w, "\nStored findings that have a new motif: %d", t.Renamed)
	}
	fmt.Fprintf(w, "\nNew findings: %d", t.Findings)
	if t.Findings == 0 {
		fmt.Fprintln(w)
	} else {
		t.printFindings(w)
	}
	for _, engine := range t.Engines {
		engine.print(w)
	}
}

func (t *ScanTotals) printFindings(w io.Writer) {
	fmt.Fprintf(w, ". The subject, which is the search under study, is fooled in %d, and chooses another move in %d.\n", t.Fooled, t.Findings-t.Fooled)
	if t.Sampled > 0 {
		fmt.Fprintf(w, "The games judged in full have %s:\n%sby motif: %s\n", report.Counted(t.Sampled, "finding"), indent, counts(Motifs(), t.Motifs))
	}
	if len(t.Classes) > 0 {
		fmt.Fprintf(w, "%sby class: %s\n%[1]sby cause: %[3]s\n", indent, counts(Classes(), t.Classes), counts(Causes(), t.Causes))
	}
	if t.Skimmed > 0 && t.GamesLeft > 0 {
		fmt.Fprintln(w, "The grossest blunders came first, so the findings are no fair sample; 'farsight horizon rate' draws one.")
	}
	if t.StandIns > 0 {
		fmt.Fprintf(w, "%s It is the subject of %s, which include its own blunders in their positions.\n", standInNote, report.Counted(t.StandIns, "finding"))
	}
	fmt.Fprintln(w, "'farsight horizon list' lists them, and 'farsight horizon show ID' explains one.")
}

func counts[K ~string](order []K, counts map[K]int) string {
	var parts []string
	for _, key := range order {
		if counts[key] > 0 {
			parts = append(parts, fmt.Sprint(string(key), " ", counts[key]))
		}
	}
	return strings.Join(parts, ", ")
}
