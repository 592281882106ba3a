package eval_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/farsight/farsight/eval"
)

func load(t *testing.T, text string) (*eval.Weights, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mine.json")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return eval.Load(path)
}

func withTerms(terms string) string {
	return `{"format": "farsight-weights", "version": 1, "terms": {` + terms + `}}`
}

func TestWeightsSurviveTheirFile(t *testing.T) {
	want := randomWeights()
	want.K, want.Provenance = 1.75, eval.Provenance{Source: `"quoted" <é>`, Seed: 1<<64 - 1, Games: 3}
	var text bytes.Buffer
	if err := want.Write(&text); err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{text.String(), "\ufeff" + strings.ReplaceAll(text.String(), "\n", "\r\n")} {
		if got, err := load(t, saved); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("read back differently: %v", err)
		}
	}
}

func TestAbsentTermsAreZero(t *testing.T) {
	got, err := load(t, withTerms(`"material": {"mg": [100, 300, 300, 500, 900], "eg": [100, 300, 300, 500, 9e2]}`))
	if err != nil || got.Hash() != eval.Material().Hash() || got.Hash() == eval.Zero().Hash() {
		t.Errorf("%v, %v", got, err)
	}
}

var badFiles = map[string]string{
	"":                   "line 1",
	"{\n\"format\": ,\n": "line 2",
	`[1, 2]`:             "not a weights file",
	`{"terms": {}}`:      "not a weights file",
	`{"format": "farsight-weights", "version": 3, "terms": []}`:                                                   "upgrade",
	`{"format": "farsight-weights", "terms": {}}`:                                                                 `"version" is missing`,
	`{"format": "farsight-weights", "version": 1}`:                                                                `"terms" is missing`,
	`{"format": "farsight-weights", "version": 1, "k": 0, "terms": {}}`:                                           `"k" is 0`,
	`{"format": "farsight-weights", "version": 1, "k": "x", "terms": {}}`:                                         `"k" cannot hold a string`,
	`{"format": "farsight-weights", "version": 2, "formulas": [{"name": "a", "count": "our.rook"}], "terms": {}}`: `term "a": count: nothing is called our.rook`,
	`{"format": "farsight-weights", "version": 2, "formulas": [{"name": "a", "cont": "our.rooks"}], "terms": {}}`: `unknown field "cont"`,

	withTerms(`"tempi": {"mg": 1, "eg": 1}`):                         `term "tempi": no such term`,
	withTerms(`"tempo": {"mg": 1}`):                                  `term "tempo": has the keys`,
	withTerms(`"tempo": {"mg": 1.5, "eg": 1}`):                       `mg is 1.5`,
	withTerms(`"tempo": {"mg": 1, "eg": 10001}`):                     `eg is 10001`,
	withTerms(`"tempo": {"mg": null, "eg": 1}`):                      `mg is null`,
	withTerms(`"hanging": {"mg": [], "eg": [[1, 2, 3, 4, 5], [1]]}`): `term "hanging": eg[waiting] has the wrong shape`,
}

func TestBadFilesSayWhatIsWrong(t *testing.T) {
	for text, want := range badFiles {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "mine.json") {
			t.Errorf("%s: %v, want %q", text, err, want)
		}
	}
	if _, err := eval.Load("defualt"); err == nil || !strings.Contains(err.Error(), "default, material or zero") {
		t.Errorf("a misspelt name: %v", err)
	}
}

func FuzzWeights(f *testing.F) {
	for text := range badFiles {
		f.Add(text)
	}
	f.Add(withTerms(`"tempo": {"mg": 1, "eg": 2}`))
	f.Fuzz(func(t *testing.T, text string) {
		var first, second eval.Weights
		if first.UnmarshalJSON([]byte(text)) != nil {
			return
		}
		again, err := first.MarshalJSON()
		if err != nil || second.UnmarshalJSON(again) != nil || first.Hash() != second.Hash() {
			t.Errorf("%s does not survive being written: %v", text, err)
		}
	})
}

func TestScoreText(t *testing.T) {
	for score, want := range map[eval.Score]string{31: "+0.31", -5: "-0.05", eval.Mate - 1: "#1", eval.Mate - 5: "#3", 4 - eval.Mate: "#-2", eval.NoScore: "none"} {
		if score.String() != want {
			t.Errorf("%d reads %v, want %s", score, score, want)
		}
	}
}
