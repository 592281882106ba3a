package positions_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/internal/testkit"
)

func TestLooseRecordsAreWrittenStrictly(t *testing.T) {
	for line, want := range map[string]string{
		`$b`:                                  `$b`,
		`$B; D1 5; D2 25`:                     `$b D1 5; D2 25;`,
		`$b  ; bm Rd1 + ; id BK.01`:           `$b bm Rd1 +; id "BK.01";`,
		`$b bm Rd1 Rd2;c0 "a; b"  "";noop;`:   `$b bm Rd1 Rd2; c0 "a; b" ""; noop;`,
		`$b c0 "say \"hi;\""; id "Réti – 1";`: `$b c0 "say 'hi;'"; id "Réti – 1";`,
		`$b id "never closed`:                 `$b id "never closed";`,
	} {
		record, err := positions.ParseRecord(fill(line))
		if got := record.String(); err != nil || got != fill(want) {
			t.Errorf("%s: %s, %v; want %s", line, got, err, fill(want))
		}
	}
}

func TestMoves(t *testing.T) {
	for operations, want := range map[string]string{
		`bm Rd1+ Rd2;`:         "[d8d1 d8d2] <nil>",
		`bm Rd1 + !; bm d8d1;`: "[d8d1] <nil>",
		`BM "Rd1, Ke7";`:       "[d8d1 e8e7] <nil>",
		`am Rd1;`:              "[] <nil>",
		`bm Rd1 Qd1;`:          `[] bm "Qd1": no queen of Black can legally go there`,
	} {
		record, err := positions.ParseRecord(fill("$b " + operations))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintln(record.Moves("bm")); got != want+"\n" {
			t.Errorf("%s: %s, want %s", operations, got, want)
		}
	}
}

func TestTextStaysInItsOperand(t *testing.T) {
	record, _ := positions.ParseRecord(fill("$b"))
	record.Add("c0", "x\"; bm Rd1;\n\\")
	record.Add("id", "last")
	back, err := positions.ParseRecord(record.String())
	if err != nil || len(back.Operations) != 2 || back.Text("c0") != "x'; bm Rd1; /" || back.Text("id") != "last" {
		t.Errorf("%s came back as %q, %v", record.String(), back.Operations, err)
	}
}

func TestRecordsGoOnAfterABadLine(t *testing.T) {
	var got []string
	for record, err := range positions.Records(strings.NewReader(fill("# a suite\r\n$w id a\x00\r\n\r\nbad\r\n\"$b id \"\"b c\"\";\"\r\n")), "suite") {
		if bad, ok := errors.AsType[*positions.LineError](err); ok {
			got = append(got, fmt.Sprint(bad.File, bad.Line))
		} else {
			got = append(got, fmt.Sprint(record.Text("id"), record.Line, err))
		}
	}
	if want := "[a2 <nil> suite4 b c5 <nil>]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestCorpusSuites(t *testing.T) {
	for name, want := range map[string]int{"wacnew.epd": 300, "bratko-kopec.epd": 24} {
		file, err := os.Open(testkit.Corpus(t, name))
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		count := 0
		for record, err := range positions.Records(file, name) {
			best, movesErr := record.Moves("bm")
			count++
			if err != nil || len(best) == 0 || !strings.HasSuffix(record.Text("id"), fmt.Sprint(count)) {
				t.Errorf("%s:%d: %q, %v, %v", name, record.Line, record.Operations, err, movesErr)
			}
		}
		if count != want {
			t.Errorf("%s has %d records, want %d", name, count, want)
		}
	}
}

func FuzzParseRecord(f *testing.F) {
	f.Add(fill(`$b bm Rd1+ Rd2; id "a \" b"; hmvc 3;`))
	f.Add(fill(`$W ; am c4 + ; c0 x`))
	f.Fuzz(func(t *testing.T, line string) {
		record, err := positions.ParseRecord(line)
		if err != nil {
			return
		}
		_, _ = record.Moves("bm")
		again, err := positions.ParseRecord(record.String())
		// Only the move counters can be wrong in a second reading: a FEN's own hide them in the first.
		if err != nil && record.Text("hmvc")+record.Text("fmvn") == "" || err == nil && again.String() != record.String() {
			t.Fatalf("%q came back as %q, %v", record.String(), again.String(), err)
		}
	})
}

func TestRecordsOfOldSuites(t *testing.T) {
	const line = "4k3/8/8/8/8/8/8/R3K3 w Q - id \"R\xe9ti\"; bm Ra8\x00\r\n"
	count := 0
	for record, err := range positions.Records(strings.NewReader(line+"\ufeff"+strings.Replace(line, "\xe9", "é", 1)+"\x1a"), "f") {
		count++
		if err != nil || record.Text("id") != "Réti" || record.Text("bm") != "Ra8" {
			t.Errorf("got %q, %v", record.Operations, err)
		}
	}
	if count != 2 {
		t.Errorf("got %d records", count)
	}
}
