package export_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/export"
)

// A draft is right if the file gives the same check scores through it as through its true profile.
func TestDraftsReadFilesAsTheirProfilesDo(t *testing.T) {
	type sourceFile struct {
		export.File
		truth *export.Profile
	}
	var files []sourceFile
	for _, name := range []string{"call-argument.cc", "repeat-rows.rs", "short-literal.go"} {
		files = append(files, sourceFile{sample(name), profileOf(name)})
	}
	for target, language := range map[string]string{
		"pesto": "java", "packed": "rust",
		"first = 'a1'\nmaterial = 'folded'\narray = [{name = 'pst', holds = ['psqt.mg', 'psqt.eg'], shape = [2, 6, 64]}]": "go",
		`first = 'a8'
		 array = [{name = 'v', holds = 'material', keys = ['P', 'N', 'B', 'R', 'Q']}, {name = 't', holds = 'psqt', keys = ['P', 'N', 'B', 'R', 'Q', 'K']}]`: "python",
		`first = 'a8'
		 squares = 128
		 array = [{name = 'worth', holds = [0, 'material', 0, '-material', 0]}, {name = 'pstPawn', holds = 'psqt[pawn]'}]`: "javascript",
	} {
		text, _ := write(testkit.Must(export.New(tables(1), profile(target))), export.Style{Language: language})
		files = append(files, sourceFile{export.File{Path: "a." + extensions[language], Content: []byte(text)}, profile(target)})
	}
	for _, f := range files {
		draft := testkit.Must(export.Draft(f.File))
		if strings.Contains(draft, "MEND") || !strings.Contains(draft, "# GUESS") {
			t.Errorf("%s: the draft is\n%s", f.Path, draft)
			continue
		}
		_, got := arrays(testkit.Must(export.Read(profile(draft), f.File)))
		if _, want := arrays(testkit.Must(export.Read(f.truth, f.File))); !slices.Equal(scores(got), scores(want)) {
			t.Errorf("%s: the checks are %v, want %v, by\n%s", f.Path, scores(got), scores(want), draft)
		}
	}
}

func TestDraftsSayWhatTheyCannotTell(t *testing.T) {
	for name, want := range map[string]string{
		"one-for-many.go": "#   centre, one-for-many.go:26: 64 entries",
		"nested-keys.h":   "no piece values were found",
	} {
		if draft := testkit.Must(export.Draft(sample(name))); !strings.Contains(draft, want) {
			t.Errorf("%q is not in\n%s", want, draft)
		}
	}
	hostileName := sample("one-phase.go")
	hostileName.Path = hostile + "\nscale = 7 # .go"
	if e := testkit.Must(export.Read(profile(testkit.Must(export.Draft(hostileName))), hostileName)); e.Scale() != 1 {
		t.Error("a file's name became a setting")
	}
	if _, err := export.Draft(export.File{Path: "a.c", Content: []byte("int passed[] = {0, 5, 10, 20, 35, 60, 100, 0};")}); err == nil || !strings.Contains(err.Error(), "a.c: nothing looks like") {
		t.Errorf("got %v", err)
	}
}
