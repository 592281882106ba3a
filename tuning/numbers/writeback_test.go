package numbers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

func TestWriteBackKeepsWhatTheAuthorDidMeanwhile(t *testing.T) {
	const start = "int Margin = 100;\nint Other = 7;\nint table[64];\nint f(int x) { return x > Margin ? Other : 0; }\n"
	dir := t.TempDir()
	path, files := filepath.Join(dir, "s.c"), []string{"s.c"}
	write := func(text string) { testkit.Check(t, os.WriteFile(path, []byte(text), 0o644)) }
	write(start)
	set := testkit.Must(Find(testkit.Must(Load(dir, files))))
	values := set.Values()
	values[testkit.Must(set.Constants([]string{"Marg*"}))[0]] = 85

	for _, c := range []struct {
		now, want, failure string
		dryRun             bool
	}{
		{now: start, want: start, dryRun: true},
		{now: strings.Replace(start, "100", "120", 1), want: strings.Replace(start, "100", "120", 1), failure: "Margin is now 120, and was 100"},
		{now: "// new\n" + strings.Replace(start, "7", "8", 1), want: "// new\n" + strings.NewReplacer("7", "8", "100", "85").Replace(start)},
	} {
		write(c.now)
		written, err := set.WriteBack(dir, files, values, c.dryRun)
		if (err != nil) != (c.failure != "") || err != nil && !strings.Contains(err.Error(), c.failure) {
			t.Errorf("got %v, want %q", err, c.failure)
		}
		if got := string(testkit.Must(os.ReadFile(path))); got != c.want || err == nil && !strings.Contains(written.Diff, "+int Margin = 85;") {
			t.Errorf("the file is %q, after the diff %q", got, written.Diff)
		}
		if c.now != c.want && string(testkit.Must(os.ReadFile(written.Backups[0]))) != c.now {
			t.Error("the old file is not kept")
		}
	}
}
