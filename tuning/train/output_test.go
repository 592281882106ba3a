package train

import (
	"os"
	"testing"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/internal/testkit"
)

func withTempo(tempo int) *eval.Weights {
	w := eval.Material()
	w.Term("tempo")[0].MG = tempo
	return w
}

func TestWhichFilesTrainingReplaces(t *testing.T) {
	t.Chdir(t.TempDir())
	db := testkit.Must(store.Open(t.Context(), "t.db", store.Create))
	defer db.Close()
	start, earlier, otherK := withTempo(1), withTempo(2), withTempo(2)
	otherK.K++
	run := testkit.Must(begin(t.Context(), Config{DB: db, Start: start, Out: "weights.json"}))
	testkit.Must(db.SaveWeights(t.Context(), store.Weights{WeightsInfo: store.WeightsInfo{Parent: run.startID}, Weights: earlier}))

	for name, c := range map[string]struct {
		old                *eval.Weights
		named, interrupted bool
		want               string
	}{
		"no file":                     {want: "weights.json"},
		"an earlier result":           {old: earlier, want: "weights.json"},
		"weights from elsewhere":      {old: eval.Default(), want: "weights-2.json"},
		"a result that was edited":    {old: otherK, want: "weights-2.json"},
		"a start, which is no result": {old: start, want: "weights-2.json"},
		"a file that the user named":  {old: eval.Default(), named: true, want: "weights.json"},
		"interrupted, with no file":   {interrupted: true, want: "weights.json"},
		"interrupted, over a result":  {old: earlier, interrupted: true},
		"interrupted, over a name":    {old: eval.Default(), named: true, interrupted: true},
	} {
		os.Remove("weights.json")
		os.Remove("weights-2.json")
		if c.old != nil {
			testkit.Check(t, atomicfile.Write("weights.json", c.old.Write))
		}
		summary := &Summary{Weights: withTempo(3), WeightsID: 3}
		run.OutIsDefault = !c.named
		if c.interrupted {
			testkit.Check(t, run.writeSoFar(summary))
		} else {
			testkit.Check(t, run.write(t.Context(), summary))
		}
		if summary.Out != c.want || c.want != "" && testkit.Must(eval.Load(c.want)).Hash() != summary.Weights.Hash() {
			t.Errorf("%s: the weights went to %q, want %q", name, summary.Out, c.want)
		}
		if c.want != "weights.json" && !sameFile(testkit.Must(eval.Load("weights.json")), c.old) {
			t.Errorf("%s: the old file has changed", name)
		}
	}
}
