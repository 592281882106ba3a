package main

import (
	"os"
	"regexp"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

func TestTheProgramTrainsPlaysScansAndExports(t *testing.T) {
	testkit.Long(t)
	t.Chdir(t.TempDir())
	stdout, file := os.Stdout, testkit.Must(os.Create("stdout"))
	defer file.Close()
	os.Stdout = file
	defer func() { os.Stdout = stdout }()
	main()

	want := regexp.MustCompile(`(?s)\AA knight is worth \S*[1-9].*\n[+-]\d+ Elo\n\d+ blunders in the last game\n.*mg_pawn_table`)
	if got := testkit.Must(os.ReadFile("stdout")); !want.Match(got) {
		t.Errorf("the program printed\n%s", got)
	}
}
