package export_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/export"
)

// hostile would break out of a comment in one language or another, if it could.
const hostile = "=1+1;=2 \"x\" */ \n) ( \r) \u2028) \\u000a) \u202e ??/ C:\\users\\"

func everyTerm() *eval.Weights {
	w := tables(1)
	for i := term("tempo").Offset; i < len(w.Values); i++ {
		w.Values[i] = eval.Weight{MG: i % 13, EG: i % 7}
	}
	for _, t := range eval.Terms() {
		for i := t.Offset; t.Kind == eval.Scale && i < t.Offset+t.Size; i++ {
			w.Values[i].MG = 0
		}
	}
	w.Provenance.Source = hostile
	return w
}

// Each driver scores the check positions from the packed tables, with its own
// language's arithmetic. The other kinds of export are compiled or loaded beside it.
func TestExportsRunInEachLanguage(t *testing.T) {
	w := tables(1)
	w.Provenance.Source = hostile
	model := &tuning.Model{Name: hostile, Provenance: hostile, Terms: []tuning.Term{
		{Name: "for", MG: []int{1}}, {Name: "One", Shape: []int{1}, MG: []int{2}}, {Name: "cube", Shape: []int{2, 1, 3}, Tapered: true},
	}}
	exports := map[string]*export.Export{
		"tables": testkit.Must(export.New(w, profile("packed"))), "keyed": testkit.Must(export.New(w, profile("sunfish"))),
		"whole": testkit.Must(export.New(everyTerm(), nil)), "model": testkit.Must(export.FromModel(model, nil)),
	}
	_, summary := write(exports["tables"], export.Style{})
	want := ""
	for _, c := range summary.Checks {
		p := testkit.Must(board.ParseFEN(c.FEN))
		want += fmt.Sprintf("%d %[1]d\n", eval.Explain(w, &p).Score)
	}
	for _, c := range []struct{ language, extension, driver, build, run string }{
		{"c", "h", "main.c", "gcc -std=c99 -Wall -Wno-unused -Werror -o main main.c -x c whole.h model.h keyed.h", "./main"},
		{"cpp", "h", "main.c", "g++ -std=c++17 -Wall -Werror -o main -x c++ main.c whole.h model.h keyed.h", "./main"},
		{"rust", "rs", "main.rs", "rustc -D warnings main.rs", "./main"},
		{"go", "go", "main.go", "go tool compile -p p -o whole.o whole.go model.go", "go run main.go tables.go"},
		{"python", "py", "main.py", "", "python3 -B main.py"},
		{"java", "java", "main.java", "javac -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData main.java tables.java whole.java model.java keyed.java", "java -XX:-UsePerfData Main"},
		{"javascript", "js", "main.mjs", "", "node main.mjs js"},
		{"mjs", "mjs", "main.mjs", "", "node main.mjs mjs"},
	} {
		t.Run(c.language, func(t *testing.T) {
			dir := t.TempDir()
			testkit.Must(0, os.WriteFile(filepath.Join(dir, c.driver), testkit.Must(os.ReadFile("testdata/drivers/"+c.driver)), 0o666))
			for name, e := range exports {
				text, _ := write(e, export.Style{Language: c.language, Unit: map[string]string{"go": "main", "java": name}[c.language]})
				testkit.Must(0, os.WriteFile(filepath.Join(dir, name+"."+c.extension), []byte(text), 0o666))
			}
			execute(t, dir, c.build)
			if got := execute(t, dir, c.run); got != want {
				t.Errorf("scores and checks are\n%swant\n%s", got, want)
			}
		})
	}
}

func execute(t *testing.T, dir, line string) string {
	t.Helper()
	words := strings.Fields(line)
	if len(words) == 0 {
		return ""
	}
	if !strings.HasPrefix(line, "./") {
		words[0] = testkit.Program(t, words[0])
	}
	var errs strings.Builder
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Stderr = dir, &errs
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", line, err, out, errs.String())
	}
	return string(out)
}

func TestJSONOfEveryTermIsAWeightsFile(t *testing.T) {
	text, summary := write(testkit.Must(export.New(everyTerm(), nil)), export.Style{Language: "json"})
	var back eval.Weights
	if err := back.UnmarshalJSON([]byte(text)); err != nil || back.Hash() != everyTerm().Hash() || back.Provenance.Source != hostile {
		t.Errorf("the weights did not come back: %v", err)
	}
	if !strings.Contains(text, summary.Checks[0].FEN) {
		t.Error("the checks are missing")
	}
}

func TestCSVOfEveryTermReproducesItsChecks(t *testing.T) {
	text, _ := write(testkit.Must(export.New(everyTerm(), nil)), export.Style{Language: "csv"})
	number := func(text string) int { n, _ := strconv.Atoi(text); return n }
	back, checks := &eval.Weights{}, 0
	for _, row := range testkit.Must(csv.NewReader(strings.NewReader(text)).ReadAll())[1:] {
		switch row[0] {
		case "weight":
			back.Values = append(back.Values, eval.Weight{MG: number(row[4]), EG: number(row[3] + row[5])})
		case "check", "table_check":
			p, w := testkit.Must(board.ParseFEN(row[1])), back
			checks++
			if row[0] == "table_check" {
				w = tables(1)
			}
			if got := int(eval.Explain(w, &p).Score); got != number(row[3]) {
				t.Errorf("%v: scores %d", row, got)
			}
		}
		if strings.ContainsAny(row[1][:1], "=+-@") || strings.ContainsAny(row[1], ";\n") {
			t.Errorf("a spreadsheet could run %q", row[1])
		}
	}
	if checks != 10 {
		t.Errorf("%d checks, want 10", checks)
	}
}
