package spsa

import (
	"os"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
)

func TestAFileThatIsTunedInPlaceKeepsItsComments(t *testing.T) {
	t.Chdir(t.TempDir())
	const file = "name, value\n# Pruning\nRazor_Depth, 2\n\n#tempo.eg, 3\ntempo.mg, 20\n# End\n"
	for out, want := range map[string]string{
		"./p.txt":   "# Pruning\nrazor_depth, 4\n\n#tempo.eg, 3\ntempo.mg, 20\n# End\n",
		"other.txt": "razor_depth, 4\ntempo.mg, 20\n",
	} {
		testkit.Check(t, os.WriteFile("p.txt", []byte(file), 0o600))
		j := Job{Config: Config{Player: testkit.Must(player.Parse("material"))}, Out: out}
		testkit.Check(t, j.Choose(t.Context(), "p.txt", []string{"razor*"}))
		testkit.Check(t, j.write(&Result{Parameters: []player.Parameter{{Name: "razor_depth", Value: 4}}}, new(Report)))
		if got := string(testkit.Must(os.ReadFile(out))); got != want {
			t.Errorf("%s holds %q", out, got)
		}
	}
}

func TestALimitThatCannotJudgeTheParametersIsDoubted(t *testing.T) {
	for limit, want := range map[string]string{"nodes=9": "only on a clock", "depth=2": "think longer", "tc=1+0.01": ""} {
		j := Job{Config: Config{Player: testkit.Must(player.Parse("material," + limit)), Parameters: []player.Parameter{{Name: "time_moves"}}}}
		if got := strings.Join(j.doubts(), "\n"); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: %q", limit, got)
		}
	}
}
